"""Train the pairwise comparator on all pairs of training images."""

from orderlearn.methods.order.network import OrderNetwork
from orderlearn.methods.order.settings import Comparator
from orderlearn.methods.order.train import pretrain
from orderlearn.models.trials import Trial
from orderlearn.training.examples import Examples
from stages.common import params
from stages.training import Job, training_command


@training_command
def main(job: Job) -> None:
    settings = Comparator.parse(params()["pretrain"] | params()["comparators"][job.name], job.name)

    def train(trial: Trial) -> OrderNetwork:
        return pretrain(Examples.of(job.inputs, trial.rows, settings.chains), settings)

    job.run(settings, train, settings.seeds, role=None)


if __name__ == "__main__":
    main()
