"""Train the pairwise comparator on all pairs of training images."""

from pathlib import Path

import click

from orderlearn.methods.order.network import OrderNetwork
from orderlearn.methods.order.settings import Comparator
from orderlearn.methods.order.train import pretrain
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
    settings = Comparator.parse(params()["pretrain"] | params()["comparators"][name], name)
    inputs = Inputs.open(features)

    def train(trial: Trial) -> OrderNetwork:
        return pretrain(Examples.of(inputs, trial.rows, settings.chains), settings)

    with resuming("pretrain", settings, [features, split], out, inputs.are_pixels) as work:
        run_trials(train, split, settings.seeds, work, scored=None)


if __name__ == "__main__":
    main()
