"""Select the most reliable references, fine-tune on them, and compare the held-out images."""

from orderlearn.methods.order.network import OrderNetwork
from orderlearn.methods.order.references import select_references
from orderlearn.methods.order.settings import ReferenceSettings
from orderlearn.models.trials import Trial, check_same_split, seeds_in
from orderlearn.training.examples import Examples
from stages.common import params
from stages.training import Job, training_command


@training_command
def main(job: Job) -> None:
    own = params()["comparators"][job.name].get("references", {})
    settings = ReferenceSettings.parse(params()["select_references"] | own, job.name)
    check_same_split(job.parent, job.split)

    def train(trial: Trial) -> OrderNetwork:
        network = OrderNetwork.load(trial.folder(job.parent))
        examples = Examples.of(job.inputs, trial.rows, network.card.chains_by)
        select_references(network, examples, settings)
        return network

    job.run(settings, train, seeds_in(job.parent))


if __name__ == "__main__":
    main()
