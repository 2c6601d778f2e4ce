"""The ordering relationship between two instances (Eq. 1–3 and 10–12)."""

import math
from enum import IntEnum
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from orderlearn.core.errors import UserError
from orderlearn.core.settings import Settings
from orderlearn.order.ranks import percentiles

Scale = Literal["arithmetic", "geometric", "quantile"]

# So that 0.4 − 0.3 does not exceed a threshold of 0.1.
ROUNDING = 1e-9


class Relation(IntEnum):
    """In the order of the comparator's outputs."""

    GREATER = 0
    SIMILAR = 1
    SMALLER = 2


class Order(Settings):
    """Two labels are similar if they differ by at most τ on this scale.

    The paper has the arithmetic and the geometric scale. On the quantile scale, which suits
    skewed labels, a label's position is the share of the training labels that lie below it.
    """

    scale: Scale = "geometric"
    tau: float = Field(0.1, ge=0)
    percentiles: tuple[float, ...] = Field((), exclude_if=lambda values: not values)

    def fitted_to(self, labels: np.ndarray) -> "Order":
        """This order, ready for use with these training labels."""
        known = tuple(percentiles(labels)) if self.scale == "quantile" else ()
        order = Order(scale=self.scale, tau=self.tau, percentiles=known)
        order.check(labels)
        return order

    def check(self, labels: np.ndarray) -> None:
        if self.scale == "geometric" and labels.min() < 0:
            raise UserError(f"The geometric scale cannot take the label {labels.min():g}")
        if self.relation([labels.max()], [labels.min()]) == Relation.SIMILAR:
            raise UserError(f"With tau = {self.tau:g}, all the labels count as similar")

    def relation(self, x: ArrayLike, y: ArrayLike) -> np.ndarray:
        """The relation [N, M] of each label in x [N] to each in y [M].

        >>> Order(scale="arithmetic", tau=2).relation([30], [27, 28, 33]).tolist()
        [[0, 1, 2]]
        """
        rows, columns = self.positions(x)[:, None], self.positions(y)[None, :]
        greater, smaller = self._exceeds(rows, columns), self._exceeds(columns, rows)
        return Relation.SIMILAR - greater.astype(np.int64) + smaller

    def positions(self, labels: ArrayLike) -> np.ndarray:
        """The labels themselves, or their quantiles. Tied labels take the middle of their share."""
        if self.scale != "quantile":
            return np.asarray(labels, float)
        knots, firsts, ties = np.unique(self.percentiles, return_index=True, return_counts=True)
        shares = (firsts + (ties - 1) / 2) / (len(self.percentiles) - 1)
        return np.interp(np.asarray(labels, float), knots, shares)

    def _exceeds(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        if self.scale == "geometric":
            # Eq. 10 without logarithms, which defines age 0: it is similar to itself alone.
            return x > y * (math.exp(self.tau) * (1 + ROUNDING))
        return x > y + (self.tau + ROUNDING * np.minimum(1, np.abs(y) + self.tau))
