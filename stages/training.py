"""What the training stages share: their arguments, and running their trials."""

import inspect
from collections.abc import Callable
from pathlib import Path

import click

from orderlearn.core.settings import Settings
from orderlearn.methods.seen import Role
from orderlearn.methods.trials import Train, run_trials
from orderlearn.training.inputs import Inputs
from stages.common import PATH, resuming


class Job:
    """One entry of a training stage. `parent` is the output of the stage that it continues."""

    def __init__(self, stage: str, name: str, folders: list[Path]) -> None:
        self.stage, self.name = stage, name
        *self.sources, self.out = folders
        self.parent, self.split = self.sources[0], self.sources[-1]
        self.inputs = Inputs.open(self.sources[-2])

    def run(
        self, settings: Settings, train: Train, seeds: int, role: Role | None = "trained"
    ) -> None:
        with resuming(self.stage, settings, self.sources, self.out, self.inputs.are_pixels) as work:
            run_trials(train, self.split, seeds, self.inputs, work, role)


def training_command(main: Callable[[Job], None]) -> click.Command:
    """Give a stage's main function the arguments that dvc.yaml passes."""

    @click.command()
    @click.argument("name")
    @click.argument("folders", metavar="[PARENT] FEATURES SPLIT OUT", type=PATH, nargs=-1)
    def command(name: str, folders: list[Path]) -> None:
        main(Job(Path(inspect.getfile(main)).stem, name, folders))

    return command
