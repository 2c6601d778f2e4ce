"""Train a baseline that estimates the rank directly."""

from pathlib import Path

import click

from orderlearn.methods.baselines.network import BaselineNetwork, train_baseline
from orderlearn.methods.baselines.settings import Baseline
from orderlearn.models.trials import Trial
from orderlearn.training.examples import Examples
from orderlearn.training.inputs import Inputs
from orderlearn.training.trials import run_trials
from stages.common import PATH, params, resuming


@click.command(help=__doc__)
@click.argument("name")
@click.argument("features", type=PATH)
@click.argument("split", type=PATH)
@click.argument("out", type=PATH)
def main(name: str, features: Path, split: Path, out: Path) -> None:
    settings = Baseline.parse(params()["baseline"] | params()["baselines"][name], name)
    inputs = Inputs.open(features)

    def train(trial: Trial) -> BaselineNetwork:
        return train_baseline(Examples.of(inputs, trial.rows, settings.chains), settings)

    with resuming("baseline", settings, [features, split], out, inputs.are_pixels) as work:
        run_trials(train, split, settings.seeds, work, scored=inputs)


if __name__ == "__main__":
    main()
