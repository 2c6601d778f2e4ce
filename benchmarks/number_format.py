"""The validation error of a model trained on int8 features, when it is used without int8.

python -m benchmarks.number_format utkface utk_21_60
"""

from pathlib import Path

import click
import numpy as np
import pandas as pd

from orderlearn.comparator.network import OrderNetwork
from orderlearn.encoders.embed import FrozenEncoder
from orderlearn.evaluation.predictions import predict_rows
from orderlearn.images.pack import Pack
from orderlearn.order.metrics import mae
from orderlearn.training.inputs import Inputs

DATA = Path("data/public")


@click.command(help=__doc__)
@click.argument("dataset")
@click.argument("run")
def main(dataset: str, run: str) -> None:
    network, cached = OrderNetwork.load(Path("models/public", run)), DATA / "features" / dataset
    rows = pd.read_parquet(DATA / "trained" / run / "rows.parquet").query("side == 'validation'")
    preprocessing, crops = (
        network.card.preprocessing,
        Pack(DATA / "crops" / dataset / "crops.arrow"),
    )
    encoder = FrozenEncoder(preprocessing.encoder.model_copy(update={"int8": False}))
    features = {
        "as cached": np.asarray(Inputs.open(cached).data)[rows["row"]],
        "without int8": np.concatenate(list(encoder(crops[row] for row in rows["row"]))),
    }
    for name, values in features.items():
        outcomes = network.outcomes(Inputs(preprocessing, values), np.arange(len(rows)))
        found = predict_rows(network.card, outcomes, rows)
        click.echo(f"{name}: {mae(found['label'], found['estimate']):.3f}")


if __name__ == "__main__":
    main()
