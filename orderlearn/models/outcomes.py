"""What a network says of N images, before any rule is applied."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

OUTCOMES = "outcomes.npz"


class Outcomes(NamedTuple):
    # Order learning: probabilities [N, M, 3] against all references. Others: estimates [N, K].
    values: np.ndarray
    # The type classifier's scores [N, K].
    types: np.ndarray
    # For the posterior median: how much each image looks like each reference [N, M].
    likeness: np.ndarray = np.zeros(0)

    @classmethod
    def of_classes(cls, classes: np.ndarray, ranks: Sequence[float]) -> "Outcomes":
        """From direct estimates [N, K], in units of classes."""
        values = np.interp(classes, np.arange(len(ranks)), ranks)
        return cls(values, np.zeros_like(values))

    def save(self, folder: Path) -> None:
        np.savez(folder / OUTCOMES, **self._asdict())

    @classmethod
    def load(cls, folder: Path) -> "Outcomes":
        with np.load(folder / OUTCOMES) as arrays:
            return cls(**arrays)
