"""Give a trained comparator references from another dataset, without retraining it."""

from orderlearn.data.sampling.units import units
from orderlearn.methods.order.adapt import adapt
from orderlearn.methods.order.network import OrderNetwork
from orderlearn.methods.order.settings import Adaptation
from orderlearn.models.trials import Trial, check_unseen, seeds_in
from orderlearn.training.examples import Examples
from stages.common import params
from stages.training import Job, training_command


@training_command
def main(job: Job) -> None:
    settings = Adaptation.parse(params()["adapt"][job.name], f"adapt.{job.name}")
    check_unseen(job.parent, job.split)
    networks = {}

    def train(trial: Trial) -> OrderNetwork:
        if trial.seed not in networks:
            networks[trial.seed] = OrderNetwork.load(trial._replace(fold=0).folder(job.parent))
        subjects = units(trial.training).to_numpy()
        adapt(networks[trial.seed], Examples.of(job.inputs, trial.rows), subjects, settings)
        return networks[trial.seed]

    job.run(settings, train, seeds_in(job.parent), role="adapted")


if __name__ == "__main__":
    main()
