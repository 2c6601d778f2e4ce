"""Training once for each seed and fold."""

from collections.abc import Callable
from pathlib import Path

from orderlearn.models.trials import Trial, copy_split, trials
from orderlearn.training.inputs import Inputs
from orderlearn.training.loop import seed_everything
from orderlearn.training.ranker import Ranker


def run_trials(
    train: Callable[[Trial], Ranker], split: Path, seeds: int, out: Path, scored: Inputs | None
) -> None:
    """Save each trial's network and, unless a later stage finishes it, its held-out outcomes."""
    copy_split(split, out)
    for trial in trials(split, seeds):
        seed_everything(trial.seed)
        ranker = train(trial)
        # Once scored, only the first fold's weights are used again, and there may be 82 folds.
        ranker.save(trial.folder(out), weights=scored is None or trial.fold == 0)
        if scored:
            ranker.outcomes(scored, trial.held_out["row"].to_numpy()).save(trial.folder(out))
