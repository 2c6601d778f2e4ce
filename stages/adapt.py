"""Give a trained comparator references from another dataset, without retraining it."""

from pathlib import Path

import click

from orderlearn.data.sampling.units import units
from orderlearn.methods.order.adapt import adapt
from orderlearn.methods.order.network import OrderNetwork
from orderlearn.methods.order.settings import Adaptation
from orderlearn.models.trials import Trial, check_unseen, seeds_in
from orderlearn.training.examples import Examples
from orderlearn.training.inputs import Inputs
from orderlearn.training.trials import run_trials
from stages.common import PATH, params, resuming


@click.command(help=__doc__)
@click.argument("name")
@click.argument("parent", type=PATH)
@click.argument("features", type=PATH)
@click.argument("split", type=PATH)
@click.argument("out", type=PATH)
def main(name: str, parent: Path, features: Path, split: Path, out: Path) -> None:
    settings = Adaptation.parse(params()["adapt"][name], f"adapt.{name}")
    inputs = Inputs.open(features)
    check_unseen(parent, split)
    networks = {}

    def train(trial: Trial) -> OrderNetwork:
        if trial.seed not in networks:
            networks[trial.seed] = OrderNetwork.load(trial._replace(fold=0).folder(parent))
        rows = trial.rows[trial.rows["side"] == "train"]
        adapt(networks[trial.seed], Examples.of(inputs, rows), units(rows).to_numpy(), settings)
        return networks[trial.seed]

    with resuming("adapt", settings, [parent, features, split], out, inputs.are_pixels) as work:
        run_trials(train, split, seeds_in(parent), work, scored=inputs, role="adapted")


if __name__ == "__main__":
    main()
