"""Divide the training images into chains without supervision (Algorithm 1)."""

from orderlearn.methods.order.chain_settings import Clustering
from orderlearn.methods.order.chains import cluster_chains
from orderlearn.methods.order.network import OrderNetwork
from orderlearn.models.trials import MEMBERSHIP, Trial, check_same_split, seeds_in
from orderlearn.training.examples import Examples
from stages.common import params
from stages.training import Job, training_command


@training_command
def main(job: Job) -> None:
    own = params()["clusterings"][job.name]
    settings = Clustering.parse(params()["cluster_chains"] | own, job.name)
    check_same_split(job.parent, job.split)

    def train(trial: Trial) -> OrderNetwork:
        network = OrderNetwork.load(trial.folder(job.parent))
        chains = cluster_chains(network, Examples.of(job.inputs, trial.rows), settings)
        members = trial.training[["label", "group"]].assign(chain=chains)
        network.report_files[MEMBERSHIP] = members.to_parquet(index=False)
        return network

    job.run(settings, train, settings.seeds or seeds_in(job.parent))


if __name__ == "__main__":
    main()
