"""Try the same settings for each method, and print validation errors. No test row is read.

python -m benchmarks.tune utkface utk_21_60 order mv
"""

from itertools import product
from pathlib import Path
from typing import Any, get_args

import click
import pandas as pd
from ruamel.yaml import YAML

from orderlearn.core.settings import read_yaml
from orderlearn.evaluation.predictions import predict_rows
from orderlearn.methods.baselines.network import train_baseline
from orderlearn.methods.baselines.settings import BaselineSettings
from orderlearn.methods.language import settings as language
from orderlearn.methods.language.train import train_language
from orderlearn.methods.order.references import select_references
from orderlearn.methods.order.settings import PretrainSettings, ReferenceSettings
from orderlearn.methods.order.train import pretrain
from orderlearn.order.metrics import mae
from orderlearn.training.examples import Examples
from orderlearn.training.inputs import Inputs
from orderlearn.training.loop import seed_everything
from orderlearn.training.ranker import Ranker

GRID = "{lr: [3e-4, 1e-3], dropout: [0.3, 0.6], epochs: [6, 12]}"


def train(method: str, examples: Examples, params: dict[str, Any], trial: dict[str, Any]) -> Ranker:
    seed_everything(0)
    if method in get_args(language.Method):
        values = params["prompt"] | trial | {"method": method}
        return train_language(examples, language.PromptSettings.parse(values))
    if method != "order":
        settings = BaselineSettings.parse(params["baseline"] | trial | {"method": method})
        return train_baseline(examples, settings)
    network = pretrain(examples, PretrainSettings.parse(params["pretrain"] | trial))
    select_references(network, examples, ReferenceSettings.parse(params["select_references"]))
    return network


@click.command(help=__doc__)
@click.argument("features")
@click.argument("split")
@click.argument("methods", nargs=-1)
@click.option("--grid", default=GRID, show_default=True)
def main(features: str, split: str, methods: tuple[str, ...], grid: str) -> None:
    params, values = read_yaml(Path("params.yaml")), YAML(typ="safe").load(grid)
    data = Path("data", params["preset"])
    inputs = Inputs.open(data / "features" / features)
    rows = pd.read_parquet(data / "splits" / split / "rows.parquet").query("fold == 0")
    validation = rows[rows["side"] == "validation"]
    for method, choice in product(methods, product(*values.values())):
        trial = dict(zip(values, choice, strict=True))
        ranker = train(method, Examples.of(inputs, rows), params, trial)
        outcomes = ranker.outcomes(inputs, validation["row"].to_numpy())
        found = predict_rows(ranker.card, outcomes, validation)
        click.echo(f"{method} {trial}: {mae(found['label'], found['estimate']):.3f}")


if __name__ == "__main__":
    main()
