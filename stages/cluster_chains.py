"""Divide the training images into chains without supervision (Algorithm 1)."""

from pathlib import Path

import click

from orderlearn.methods.order.chain_settings import Clustering
from orderlearn.methods.order.chains import cluster_chains
from orderlearn.methods.order.network import OrderNetwork
from orderlearn.models.trials import MEMBERSHIP, Trial, check_same_split, seeds_in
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
    settings = Clustering.parse(params()["cluster_chains"] | params()["clusterings"][name], name)
    inputs = Inputs.open(features)
    check_same_split(parent, split)

    def train(trial: Trial) -> OrderNetwork:
        network = OrderNetwork.load(trial.folder(parent))
        chains = cluster_chains(network, Examples.of(inputs, trial.rows), settings)
        members = trial.rows.loc[trial.rows["side"] == "train", ["label", "group"]]
        network.notes[MEMBERSHIP] = members.assign(chain=chains).to_parquet(index=False)
        return network

    with resuming(
        "cluster_chains", settings, [parent, features, split], out, inputs.are_pixels
    ) as work:
        run_trials(train, split, settings.seeds or seeds_in(parent), work, scored=inputs)


if __name__ == "__main__":
    main()
