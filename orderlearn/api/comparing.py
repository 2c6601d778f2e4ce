"""`fit` on comparisons, with or without labels. One model learns from all of them."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from orderlearn.api.preprocessor import Dataset, name_skipped
from orderlearn.api.scoring import score
from orderlearn.core.errors import UserError
from orderlearn.core.progress import progress
from orderlearn.data.datasets.vote_column import votes_among
from orderlearn.data.sampling.rectify import rectify
from orderlearn.data.sampling.settings import RectifySettings
from orderlearn.data.sampling.units import units
from orderlearn.evaluation.predictions import calibrate, predict_rows
from orderlearn.evaluation.votes import vote_scores
from orderlearn.methods.method import Method
from orderlearn.methods.trials import fit_method, run_trial
from orderlearn.models.trials import Trial
from orderlearn.training.settings import MethodSettings

FOLDS = 5


def fit_comparisons(
    dataset: Dataset, grades: tuple[str, ...], settings: MethodSettings, seed: int
) -> tuple[Method, dict[str, dict[str, Any]]]:
    """Train on every comparison. Return the model, and its scores from cross-validation.

    Comparisons cost a person's time, so none is kept back from the final model.
    """
    given, _, inputs = dataset
    rectified, _ = rectify(given[given["problem"] == ""], RectifySettings())
    name_skipped(rectified)
    rows = rectified[rectified["problem"] == ""].assign(side="train")
    unit, is_test = units(rows), rows["split"] == "test"
    test, rows = rows[is_test].assign(side="test"), rows[~unit.isin(unit[is_test])]
    if rows["label"].nunique() == 1:
        raise UserError("All the usable labels are the same, so they give no scale")
    train = partial(fit_method, settings, inputs)
    final, outcomes = run_trial(train, Trial(seed, 0, pd.concat([rows, test]), grades), inputs, None, "trained")

    folds, tables = _folds(rows.assign(unit=unit), seed), []
    for fold in progress(range(FOLDS), "Cross-validating"):
        sides = rows.assign(side=np.where(folds == fold, "validation", "train"), fold=fold)
        trial = Trial(seed, fold, sides, grades)
        can_train = len(votes_among(trial.training).first) and trial.training["label"].nunique() != 1
        if can_train and len(trial.held_out):
            model, _ = run_trial(train, trial, inputs, None, None)
            held_out = model.outcomes(inputs, trial.held_out["row"].to_numpy())
            tables.append(predict_rows(model.card, held_out, trial.held_out))
    found = pd.concat(tables, ignore_index=True) if tables else rows[:0].assign(score=0, fold=0)
    scores = {"comparisons": vote_scores(found, rows)}
    if len(labelled := found.dropna(subset="label")):
        final.card, labelled = calibrate(final.card, labelled)
        scores["validation"] = score(final.card, labelled).summary
    if outcomes and len(test):
        scores["test"] = score(final.card, predict_rows(final.card, outcomes, test)).summary
    return final, scores


def _folds(rows: pd.DataFrame, seed: int) -> pd.Series:
    """Deal out whole units at random, and the labelled ones evenly over their labels."""
    means = rows.groupby("unit")["label"].mean().sample(frac=1, random_state=seed)
    ordered = means.sort_values(kind="stable").index
    return rows["unit"].map(pd.Series(np.arange(len(ordered)) % FOLDS, ordered))
