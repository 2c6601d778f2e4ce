"""Try the same settings for each method, and print validation errors. No test row is read.

python -m benchmarks.tune utkface utk_21_60 order mv
"""

from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import click
import pandas as pd
from ruamel.yaml import YAML

from orderlearn.core.settings import read_yaml
from orderlearn.evaluation.predictions import predict_rows
from orderlearn.methods import registry
from orderlearn.methods.language.settings import PromptSettings
from orderlearn.methods.trials import fit_method, run_trial
from orderlearn.models.trials import Trial
from orderlearn.order.metrics import mae
from orderlearn.training.inputs import Inputs
from orderlearn.training.settings import MethodSettings

GRID = "{lr: [3e-4, 1e-3], dropout: [0.3, 0.6], epochs: [6, 12]}"


def settings_of(method: str, params: dict[str, Any], trial: dict[str, Any]) -> MethodSettings:
    kind = registry.method(method).settings_type
    if method == "order":
        return kind.parse(params["pretrain"] | {"references": params["select_references"]} | trial)
    section = "prompt" if issubclass(kind, PromptSettings) else "baseline"
    return kind.parse(params[section] | trial | {"method": method})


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
    rows = rows[rows["side"] != "test"]
    validation = rows[rows["side"] == "validation"]
    for method, choice in product(methods, product(*values.values())):
        trial = dict(zip(values, choice, strict=True))
        train = partial(fit_method, settings_of(method, params, trial), inputs)
        network, outcomes = run_trial(train, Trial(0, 0, rows), inputs, None, "trained")
        found = predict_rows(network.card, outcomes, validation)
        click.echo(f"{method} {trial}: {mae(found['label'], found['estimate']):.3f}")


if __name__ == "__main__":
    main()
