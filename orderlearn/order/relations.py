"""The ordering relationship between two instances (Eq. 1–3 and 10–12)."""

import math
from enum import IntEnum
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from orderlearn.core.errors import UserError
from orderlearn.core.settings import Settings

Scale = Literal["arithmetic", "geometric"]

# So that 0.4 − 0.3 does not exceed a threshold of 0.1.
ROUNDING = 1e-9


class Relation(IntEnum):
    """In the order of the comparator's outputs."""

    GREATER = 0
    SIMILAR = 1
    SMALLER = 2


class Order(Settings):
    scale: Scale = "geometric"
    tau: float = Field(0.1, ge=0)

    def relation(self, x: ArrayLike, y: ArrayLike) -> np.ndarray:
        """The relation [N, M] of each label in x [N] to each in y [M].

        >>> Order(scale="arithmetic", tau=2).relation([30], [27, 28, 33]).tolist()
        [[0, 1, 2]]
        """
        rows, columns = np.asarray(x, float)[:, None], np.asarray(y, float)[None, :]
        greater, smaller = self._exceeds(rows, columns), self._exceeds(columns, rows)
        return Relation.SIMILAR - greater.astype(np.int64) + smaller

    def _exceeds(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        if self.scale == "arithmetic":
            return x > y + (self.tau + ROUNDING)
        # Eq. 10 without logarithms, which defines age 0: it is similar to itself alone.
        return x > y * (math.exp(self.tau) * (1 + ROUNDING))

    def check(self, labels: np.ndarray) -> None:
        if self.scale == "geometric" and labels.min() < 0:
            raise UserError(f"The geometric scale cannot take the label {labels.min():g}")
        if not self._exceeds(labels.max(), labels.min()):
            raise UserError(f"With tau = {self.tau:g}, all the labels count as similar")
