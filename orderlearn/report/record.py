"""The results of a run that reports use. A record holds only aggregates, so it can be published."""

import math
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import pandas as pd

from orderlearn.core.settings import Settings
from orderlearn.encoders.settings import EncoderSettings
from orderlearn.evaluation.result import Result
from orderlearn.methods.order.card import OrderCard
from orderlearn.order import metrics
from orderlearn.order.rule import Rule
from orderlearn.report.wording import label_noun, method_name

Point = tuple[float, float]


class Record(Settings):
    summary: dict[str, Any]
    method: str
    encoder: EncoderSettings
    rule: Rule | None
    posterior: bool = False
    noun: str  # A label is called "age", "grade" or "label".
    grades: tuple[str, ...]
    synthetic: bool
    cs_curve: list[Point]

    @classmethod
    def of(cls, result: Result, **extra_fields: Any) -> Self:
        card = result.card
        order = card if isinstance(card, OrderCard) else None
        return cls(
            summary=result.summary,
            method=method_name(card),
            encoder=card.preprocessing.encoder,
            rule=order.rule if order and not order.uses_posterior else None,
            posterior=bool(order and order.uses_posterior),
            noun=label_noun(card),
            grades=card.grades,
            synthetic=card.synthetic,
            cs_curve=_cs_curve(result.test, result.summary["tolerance"]),
            **extra_fields,
        )

    @property
    def digits(self) -> int:
        """The number of decimals that errors need on this scale of labels."""
        return max(2, 2 - math.floor(math.log10(self.summary["median_mae"] or 1)))

    @property
    def seeds(self) -> int:
        return len(self.summary["mae_by_seed"])


def any_synthetic(records: Iterable[Record]) -> bool:
    return any(record.synthetic for record in records)


def _cs_curve(test: pd.DataFrame, tolerance: float) -> list[Point]:
    """Compute the cumulative score up to three times the tolerance, in whole steps for integers."""
    labels, estimates = test["label"].to_numpy(), test["estimate"].to_numpy()
    reach = min(3 * tolerance, np.ptp(labels) or tolerance)
    integers = (labels % 1 == 0).all() and reach <= 30
    steps = np.arange(max(reach, 1) + 1) if integers else np.linspace(0, reach, 16).round(12)
    return [(step, metrics.cumulative_score(labels, estimates, step)) for step in steps]
