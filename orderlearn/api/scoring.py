"""Scoring a model's estimates of labelled or compared images."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from orderlearn.api.preprocessor import Dataset, Preprocessor
from orderlearn.core.errors import UserError, some
from orderlearn.core.progress import note
from orderlearn.data.sampling.units import units
from orderlearn.evaluation.predictions import predict_rows
from orderlearn.evaluation.result import Result
from orderlearn.evaluation.summary import summary
from orderlearn.evaluation.votes import vote_scores
from orderlearn.methods.method import Method
from orderlearn.methods.seen import Role
from orderlearn.models.card import Card
from orderlearn.order.defaults import cs_tolerance
from orderlearn.report.wording import votes_verdict

MIN_PEOPLE = 5  # A bootstrap over fewer people gives no useful interval.


def score(card: Card, predictions: pd.DataFrame) -> Result:
    predictions = predictions.assign(side="test", seed=0, fold=0)
    level = cs_tolerance(card.ranks, card.ranks_are_ages)
    return Result(summary(predictions, level), predictions, card)


def evaluate_rows(
    network: Method, reader: Preprocessor, rows: pd.DataFrame
) -> tuple[Result, pd.DataFrame]:
    """Return the result, and the `image` and `reason` of each row that was not scored."""
    _note_references(network, rows)
    found, left_out, counts = _predict_unseen(network, reader, rows)
    result = score(network.card, found)
    result.summary.update(counts)
    return result, left_out


def evaluate_votes(
    network: Method, reader: Preprocessor, rows: pd.DataFrame
) -> tuple[dict[str, Any], pd.DataFrame]:
    """Score the comparisons among these rows. Also return the images that were left out."""
    found, left_out, counts = _predict_unseen(network, reader, rows)
    return vote_scores(found.assign(seed=0, fold=0), found) | counts, left_out


def _predict_unseen(
    network: Method, reader: Preprocessor, rows: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame, dict[str, int]]:
    dataset = reader.dataset(rows)
    given, known = dataset.rows, already_seen(network, dataset, ["trained", "adapted"])
    if (given["split"] == "test").any():
        given = given[given["split"] == "test"]
    known = known[known.isin(given["image"])]
    reasons = given["problem"].mask(given["image"].isin(known), "already seen by the model")
    usable = given[reasons == ""]
    if usable.empty:
        raise UserError(
            "The model has already seen all of these images or their subjects, so its error on "
            "them would say nothing about new ones. Give it other images."
        )
    places = usable["row"].to_numpy()
    found = predict_rows(network.card, network.outcomes(dataset.inputs, places), usable)
    unfamiliar = usable["image"][
        ~network.seen.is_familiar(network.features(dataset.inputs, places))
    ]
    if len(unfamiliar):
        note(f"{len(unfamiliar):,} images are unfamiliar, and scored too: {some(unfamiliar, 3)}")
    counts = {"unfamiliar": len(unfamiliar), "already_seen": len(known)}
    return found, given[["image"]].assign(reason=reasons)[reasons != ""], counts


def _note_references(network: Method, rows: pd.DataFrame) -> None:
    """Warn of images named like a reference, as formats 1 and 2 have no fingerprints to check."""
    named = {reference[:2] for reference in getattr(network.card, "references", ())}
    if count := len(named.intersection(zip(rows["image"], rows["label"], strict=True))):
        note(
            f"{count:,} of these images have the name and label of one of the model's "
            "references. If it was fit on them, it will do worse on new images."
        )


def already_seen(network: Method, dataset: Dataset, roles: Sequence[Role]) -> pd.Series:
    """Report and return the images that the model has seen, or whose subject it has seen."""
    rows = dataset.rows[dataset.rows["problem"] == ""]
    known = network.seen.recognises([dataset.crops[row] for row in rows["row"]], roles)
    unit = units(rows)
    names = rows.loc[unit.isin(unit[known]), "image"]
    if len(names):
        others = len(names) - known.sum()
        note(
            f"The model has already seen {known.sum():,} of these images"
            + (f", and the subjects or pictures of {others:,} more" if others else "")
            + f". They count in no error or interval: {some(names, 3)}"
        )
    return names


def describe(title: str, scores: dict[str, Any]) -> str:
    if "agreement" in scores:
        return f"{title}: {votes_verdict(scores)}"
    low, high = scores["mae_interval"]
    has_interval = low < high and (scores["people"] or scores["n"]) >= MIN_PEOPLE
    interval = f" (95% interval {low:.4g} to {high:.4g})" if has_interval else ""
    people = f" of {scores['people']:,} subjects" if scores["people"] else ""
    verdict = "" if scores["mae"] < scores["median_mae"] else " The model does no better."
    if scores["leaked"] and scores["unleaked_mae"] is not None:
        verdict += (
            f" Without the {scores['leaked']:,} images that share a picture or a subject with "
            f"training: {scores['unleaked_mae']:.4g}."
        )
    return (
        f"{title}: MAE {scores['mae']:.4g}{interval} on {scores['n']:,} images{people}. "
        f"Guessing the median: {scores['median_mae']:.4g}.{verdict}"
    )
