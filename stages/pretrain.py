"""Train the pairwise comparator on all pairs of training images."""

from pathlib import Path

import click

from orderlearn.comparator.network import OrderNetwork
from orderlearn.comparator.settings import Comparator
from orderlearn.comparator.train import pretrain
from orderlearn.models.trials import Trial
from orderlearn.training.examples import Examples
from orderlearn.training.inputs import Inputs
from orderlearn.training.trials import run_trials
from stages.common import PATH, out_folder, params


@click.command(help=__doc__)
@click.argument("name")
@click.argument("features", type=PATH)
@click.argument("split", type=PATH)
@out_folder
def main(name: str, features: Path, split: Path, out: Path) -> None:
    settings = Comparator.parse(params()["pretrain"] | params()["comparators"][name], name)
    inputs = Inputs.open(features)

    def train(trial: Trial) -> OrderNetwork:
        return pretrain(Examples.of(inputs, trial.rows, settings.chains), settings)

    run_trials(train, split, settings.seeds, out, scored=None)


if __name__ == "__main__":
    main()
