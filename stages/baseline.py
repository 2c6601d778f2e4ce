"""Train a baseline, or any other method of the registry."""

from functools import partial

from orderlearn.methods.entries import parse_entry
from orderlearn.methods.trials import fit_method
from stages.common import params
from stages.training import Job, training_command


@training_command
def main(job: Job) -> None:
    settings = parse_entry(params(), "baselines", job.name)
    job.run(settings, partial(fit_method, settings, job.inputs), settings.seeds)


if __name__ == "__main__":
    main()
