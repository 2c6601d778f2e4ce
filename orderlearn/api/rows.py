"""The types of the rows that `predict` and `compare` return."""

import math
from typing import NamedTuple

import numpy as np

from orderlearn.models.card import Card


class Prediction(NamedTuple):
    image: str
    estimate: float | str | None
    low: float | str | None
    high: float | str | None
    status: str
    at_edge: bool | None
    chain: str | None
    note: str
    score: float | None
    box: dict[str, int | None]  # The sides of the face, if the model finds faces.
    probabilities: dict[str, float | None]  # By their columns, if the model has grades.

    def columns(self) -> dict[str, object]:
        """Return the row as the command prints it."""
        return {
            **dict(zip(self._fields[:-2], self, strict=False)),
            **self.box,
            **self.probabilities,
        }


class Comparison(NamedTuple):
    first: str
    second: str
    answer: str  # The first image is "higher" than, "similar" to or "lower" than the second.
    p_higher: float
    p_similar: float
    p_lower: float


def as_labels(card: Card, estimate: float, low: float, high: float) -> list[float] | list[str]:
    """Convert values to grade names, or round them to a hundredth of the step between ranks."""
    if card.grades:
        return [card.grades[int(place)] for place in (estimate, low, high)]
    return [round(float(value), _digits(card)) for value in (estimate, low, high)]


def as_score(card: Card, score: float) -> float:
    """Keep four more digits than an estimate has, so that few images tie."""
    return round(float(score), _digits(card) + 4)


def _digits(card: Card) -> int:
    return max(0, 2 - math.floor(math.log10(np.diff(card.ranks).min())))
