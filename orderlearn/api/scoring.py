"""Scoring a model's estimates of labelled images."""

from typing import Any

import pandas as pd

from orderlearn.api.defaults import tolerance
from orderlearn.evaluation.result import Result
from orderlearn.evaluation.summary import summary
from orderlearn.models.card import Card

FEWEST_PEOPLE = 5  # to resample


def score(card: Card, predictions: pd.DataFrame) -> Result:
    predictions = predictions.assign(side="test", seed=0, fold=0)
    level = tolerance(card.ranks, card.ranks_are_ages)
    return Result(summary(predictions, level), predictions, card)


def describe(title: str, scores: dict[str, Any]) -> str:
    low, high = scores["mae_interval"]
    sure = low < high and (scores["people"] or scores["n"]) >= FEWEST_PEOPLE
    interval = f" (95% interval {low:.4g} to {high:.4g})" if sure else ""
    people = f" of {scores['people']:,} subjects" if scores["people"] else ""
    verdict = "" if scores["mae"] < scores["median_mae"] else " The model does no better."
    return (
        f"{title}: MAE {scores['mae']:.4g}{interval} on {scores['n']:,} images{people}. "
        f"Guessing the median: {scores['median_mae']:.4g}.{verdict}"
    )
