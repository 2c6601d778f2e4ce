"""Select the most reliable references, fine-tune on them, and compare the held-out images."""

from pathlib import Path

import click

from orderlearn.methods.order.network import OrderNetwork
from orderlearn.methods.order.references import select_references
from orderlearn.methods.order.settings import ReferenceSettings
from orderlearn.models.trials import Trial, check_same_split, seeds_in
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
    own = params()["comparators"][name].get("references", {})
    settings = ReferenceSettings.parse(params()["select_references"] | own, name)
    inputs = Inputs.open(features)
    check_same_split(parent, split)

    def train(trial: Trial) -> OrderNetwork:
        network = OrderNetwork.load(trial.folder(parent))
        examples = Examples.of(inputs, trial.rows, network.card.chains_by)
        select_references(network, examples, settings)
        return network

    with resuming(
        "select_references", settings, [parent, features, split], out, inputs.are_pixels
    ) as work:
        run_trials(train, split, seeds_in(parent), work, scored=inputs)


if __name__ == "__main__":
    main()
