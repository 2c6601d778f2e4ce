"""`fit` on comparisons, with or without labels. One model learns from all of them."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from orderlearn.api.adapting import AGAINST_SCORES
from orderlearn.api.dataset import read_dataset, usable_rows
from orderlearn.api.model import Model
from orderlearn.api.options import FitOptions
from orderlearn.api.preprocessor import Preprocessor
from orderlearn.api.scoring import score
from orderlearn.core.errors import UserError
from orderlearn.core.progress import note, progress
from orderlearn.data.datasets.vote_column import votes_among
from orderlearn.data.own_data.comparisons import joined, read_comparisons
from orderlearn.data.own_data.labels import Labelled
from orderlearn.data.own_data.layout import Layout, says_none
from orderlearn.data.sampling.units import in_label_order, units
from orderlearn.evaluation.predictions import calibrate, predict_rows
from orderlearn.evaluation.votes import vote_scores
from orderlearn.methods.trials import Train, fit_method, run_trial
from orderlearn.models.trials import Trial
from orderlearn.order.metrics import pearson
from orderlearn.training.inputs import Inputs

METHOD = "bradley_terry"
FOLDS = 5


def fit_comparisons(pairs: Path, labelled: Labelled | None, chosen: FitOptions) -> Model:
    """Comparisons cost a person's time, so the model learns from all. Cross-validation tests it."""
    chosen = _suited(chosen, labelled is not None)
    # With two tables, the options that name columns are about the labels, except for `none`.
    no_split = "none" if says_none(chosen.split_column) else None
    layout = Layout(images=chosen.images, split_column=no_split) if labelled else chosen
    note((compared := read_comparisons(pairs, layout)).summary())
    data = joined(labelled, compared) if labelled else compared
    task = chosen.task(data.rows["label"].dropna().to_numpy(), data.grades)
    settings, reader = chosen.settings(task), Preprocessor(chosen.preprocessing(task.encoder))
    given, _, inputs = read_dataset(reader, data.rows.sort_values("image", ignore_index=True))

    rows = usable_rows(given)
    rows = rows.assign(unit=units(rows), side=np.where(rows["split"] == "test", "test", "train"))
    test = rows[rows["side"] == "test"]
    rows = rows[~rows["unit"].isin(test["unit"])]
    if labelled and rows["label"].nunique() < 2:
        raise UserError("The labels give no scale: that takes two different ones outside the test")
    train = partial(fit_method, settings, inputs)
    trial = Trial(chosen.seed, 0, pd.concat([rows, test]), data.grades)
    _check_votes(train, trial, inputs)
    network, outcomes = run_trial(train, trial, inputs, None, "trained")

    tables = list(_cross_validate(train, trial, inputs))
    found = pd.concat(tables, ignore_index=True) if tables else rows[:0].assign(fold=0)
    scores = {"comparisons": vote_scores(found.assign(seed=0), rows)}
    if len(found := found.dropna(subset="label")):
        network.card, found = calibrate(network.card, found)
        scores["validation"] = score(network.card, found).summary
    if outcomes:
        scores["test"] = score(network.card, predict_rows(network.card, outcomes, test)).summary
    network.card = network.card.with_scores(scores)
    return Model(network, reader)


def _check_votes(train: Train, trial: Trial, inputs: Inputs) -> None:
    """Refuse comparisons that give no order, or one that runs against the labels."""
    rows, votes = trial.training, votes_among(trial.training)
    labelled, leads = rows.dropna(subset="label"), votes.counts[:, 0] - votes.counts[:, 2]
    balance = np.bincount(np.r_[votes.first, votes.second], np.r_[leads, -leads])
    if balance.any() and len(labelled):
        unlabelled = trial._replace(rows=rows.assign(label=np.nan))
        model, _ = run_trial(train, unlabelled, inputs, None, None)
        scores = model.outcomes(inputs, labelled["row"].to_numpy()).values[:, 0]
        if (pearson(labelled["label"].to_numpy(), scores) or 0) < 0:
            raise UserError(AGAINST_SCORES)
    elif len(leads) and labelled.empty and not balance.any():
        raise UserError("The comparisons give no order yet: each image wins as often as it loses")


def _suited(chosen: FitOptions, has_labels: bool) -> FitOptions:
    if "method" in chosen.model_fields_set and chosen.method != METHOD:
        raise UserError(f"Only the method {METHOD} learns from comparisons")
    if chosen.order and not has_labels:
        raise UserError("--order is for labels. Give them to adapt, or see --comparisons.")
    if chosen.sample:
        raise UserError("--sample would drop most comparisons, since each needs both its images")
    return chosen.with_changes(method=METHOD)


def _cross_validate(train: Train, final: Trial, inputs: Inputs) -> Iterator[pd.DataFrame]:
    """Yield each fold's predictions. Holding out an image also holds out all its comparisons."""
    rows, ordered = final.training, in_label_order(final.training, final.seed)
    for fold in progress(range(FOLDS), "Cross-validating"):
        sides = np.where(rows["unit"].isin(ordered[fold::FOLDS]), "validation", "train")
        trial = final._replace(fold=fold, rows=rows.assign(side=sides, fold=fold))
        loses_scale = rows["label"].notna().any() and trial.training["label"].nunique() < 2
        if len(trial.held_out) and len(votes_among(trial.training).first) and not loses_scale:
            model, _ = run_trial(train, trial, inputs, None, None)
            outcomes = model.outcomes(inputs, trial.held_out["row"].to_numpy())
            yield predict_rows(model.card, outcomes, trial.held_out)
