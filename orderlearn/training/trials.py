"""Training once for each seed and fold."""

import shutil
from collections.abc import Callable
from pathlib import Path

from orderlearn.core.files import remove, whole
from orderlearn.core.processes import is_first, wait_for_all
from orderlearn.core.work import Work
from orderlearn.models.trials import Trial, copy_split, trials
from orderlearn.training.checkpoints import checkpoints_in
from orderlearn.training.inputs import Inputs
from orderlearn.training.loop import seed_everything
from orderlearn.training.ranker import Ranker
from orderlearn.training.seen import Role


def run_trials(
    train: Callable[[Trial], Ranker],
    split: Path,
    seeds: int,
    work: Work,
    scored: Inputs | None,
    role: Role = "trained",
) -> None:
    """Save each trial's network and, unless a later stage finishes it, its held-out outcomes."""
    finished, loops = work.checkpoints / "trials", work.checkpoints / "loops"
    finished.mkdir(exist_ok=True)
    for trial in trials(split, seeds):
        if trial.folder(finished).exists():
            continue
        wait_for_all()
        seed_everything(trial.seed)
        with checkpoints_in(trial.folder(loops)):
            ranker = train(trial)
        outcomes = scored and ranker.outcomes(scored, trial.held_out["row"].to_numpy())
        if scored and trial.fold == 0:
            ranker.remember(scored, trial.rows[trial.rows["side"] == "train"], role)
        if not is_first():
            continue
        with whole(trial.folder(finished)) as folder:
            # Once scored, only the first fold's weights are used again, and there may be 82 folds.
            ranker.save(folder, weights=scored is None or trial.fold == 0)
            for name, content in ranker.notes.items():
                (folder / name).write_bytes(content)
            if outcomes:
                outcomes.save(folder)
        remove(trial.folder(loops))
    if is_first():
        shutil.copytree(finished, work.out, dirs_exist_ok=True)
        copy_split(split, work.out)
