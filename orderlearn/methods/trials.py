"""Training a model for each seed and fold. `fit` runs one trial, and a stage runs several."""

import shutil
from collections.abc import Callable
from pathlib import Path

from orderlearn.core.files import atomic_write, remove
from orderlearn.core.processes import is_first, wait_for_all
from orderlearn.core.work import Work
from orderlearn.methods import registry
from orderlearn.methods.method import Method
from orderlearn.methods.seen import Role
from orderlearn.models.outcomes import Outcomes
from orderlearn.models.trials import Trial, copy_split, trials
from orderlearn.training.checkpoints import checkpoints_in
from orderlearn.training.examples import Examples
from orderlearn.training.inputs import Inputs
from orderlearn.training.loop import repeatable, seed_everything
from orderlearn.training.settings import MethodSettings

Train = Callable[[Trial], Method]


def fit_method(settings: MethodSettings, inputs: Inputs, trial: Trial) -> Method:
    """Train the method that the settings name."""
    examples = Examples.of(inputs, trial.rows, settings.chains, trial.grades)
    return registry.method(settings.method).fit(examples, settings)


def run_trial(
    train: Train, trial: Trial, inputs: Inputs, checkpoints: Path | None, role: Role | None
) -> tuple[Method, Outcomes | None]:
    """Train a model, and run it on the held-out images.

    `role` says what the training images are to the model. It is None if a later stage finishes
    the model, which is then not run. Nor is it if no image is held out.
    """
    seed_everything(trial.seed)
    with repeatable(), checkpoints_in(checkpoints):
        model = train(trial)
    if role is None:
        return model, None
    if trial.fold == 0:
        model.remember(inputs, trial.training, role)
    rows = trial.held_out["row"].to_numpy()
    return model, model.outcomes(inputs, rows) if len(rows) else None


def run_trials(
    train: Train, split: Path, seeds: int, inputs: Inputs, work: Work, role: Role | None
) -> None:
    """Run the trials that an earlier attempt has not finished, and save them all in `work.out`."""
    finished, loops = work.checkpoints / "trials", work.checkpoints / "loops"
    finished.mkdir(exist_ok=True)
    for trial in trials(split, seeds):
        if trial.folder(finished).exists():
            continue
        wait_for_all()
        model, outcomes = run_trial(train, trial, inputs, trial.folder(loops), role)
        if not is_first():
            continue
        with atomic_write(trial.folder(finished)) as folder:
            # There may be 82 folds, and only the first one's finished weights are used again.
            (model if outcomes is None or trial.fold == 0 else model.card).save(folder)
            for name, content in model.report_files.items():
                (folder / name).write_bytes(content)
            if outcomes:
                outcomes.save(folder)
            if model.cross_validated:
                model.cross_validated.save(folder)
        remove(trial.folder(loops))
    if is_first():
        shutil.copytree(finished, work.out, dirs_exist_ok=True)
        copy_split(split, work.out)
