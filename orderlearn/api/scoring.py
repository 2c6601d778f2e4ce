"""Scoring a model's estimates of labelled images."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from orderlearn.api.preprocessor import Dataset
from orderlearn.core.errors import some
from orderlearn.core.progress import note
from orderlearn.data.sampling.units import units
from orderlearn.evaluation.result import Result
from orderlearn.evaluation.summary import summary
from orderlearn.methods.method import Method
from orderlearn.methods.seen import Role
from orderlearn.models.card import Card
from orderlearn.order.defaults import cs_tolerance

MIN_PEOPLE = 5  # A bootstrap over fewer people gives no useful interval.


def score(card: Card, predictions: pd.DataFrame) -> Result:
    predictions = predictions.assign(side="test", seed=0, fold=0)
    level = cs_tolerance(card.ranks, card.ranks_are_ages)
    return Result(summary(predictions, level), predictions, card)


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
    low, high = scores["mae_interval"]
    has_interval = low < high and (scores["people"] or scores["n"]) >= MIN_PEOPLE
    interval = f" (95% interval {low:.4g} to {high:.4g})" if has_interval else ""
    people = f" of {scores['people']:,} subjects" if scores["people"] else ""
    verdict = "" if scores["mae"] < scores["median_mae"] else " The model does no better."
    return (
        f"{title}: MAE {scores['mae']:.4g}{interval} on {scores['n']:,} images{people}. "
        f"Guessing the median: {scores['median_mae']:.4g}.{verdict}"
    )
