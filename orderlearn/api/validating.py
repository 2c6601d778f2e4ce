"""Measuring a model that `fit` trains: by folds, and on the way while its images are embedded."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import torch

from orderlearn.api.preprocessor import as_features
from orderlearn.core.errors import UserError
from orderlearn.core.progress import note, progress
from orderlearn.data.sampling.units import in_label_order, units
from orderlearn.evaluation.predictions import predict_rows
from orderlearn.methods.ridge.regressor import fit_ridge
from orderlearn.methods.trials import Train, run_trial
from orderlearn.models.card import Preprocessing
from orderlearn.models.trials import Trial
from orderlearn.training.examples import Examples
from orderlearn.training.inputs import Inputs

SAMPLES = (250, 500, 1000, 2000, 4000, 8000)
LARGE = 1500  # With fewer images there is little time to save.


def cross_validate(
    train: Train, final: Trial, inputs: Inputs, folds: int
) -> Iterator[pd.DataFrame]:
    """Yield each fold's predictions. All the images of a subject or picture are in one fold."""
    rows = final.training.assign(unit=units(final.training))
    ordered = in_label_order(rows, final.seed)
    if len(ordered) < folds:
        raise UserError(f"{folds} folds need at least as many subjects, not {len(ordered)}")
    for fold in progress(range(folds), "Cross-validating"):
        sides = np.where(rows["unit"].isin(ordered[fold::folds]), "validation", "train")
        trial = final._replace(fold=fold, rows=rows.assign(side=sides))
        if trial.training["label"].nunique() < 2:
            raise UserError("One fold leaves a single label to train on. Add images of the others.")
        model, _ = run_trial(train, trial, inputs, None, None)
        outcomes = model.outcomes(inputs, trial.held_out["row"].to_numpy())
        yield predict_rows(model.card, outcomes, trial.held_out)


def show_progress(preprocessing: Preprocessing, rows: pd.DataFrame, done: list[bytes]) -> None:
    """At a few sizes, print the error of a ridge on the images that are embedded so far."""
    count, total = len(done), (rows["split"] != "test").sum()
    if count not in SAMPLES or total < max(LARGE, 1.5 * count):
        return
    sample = rows[:count].assign(row=np.arange(count), side="train").query("problem == ''")
    if sample["label"].nunique() > 1 and units(sample).any():
        with torch.random.fork_rng([]):
            torch.manual_seed(0)
            fitted = fit_ridge(Examples.of(Inputs(preprocessing, as_features(done)), sample), count)
        note(
            f"On {count:,} of {total:,} images, the held-out MAE is about "
            f"{fitted.curve[-1][1]:.3g}. If that will do, press Ctrl+C and add --sample {count}."
        )
