"""A network's raw outputs for N images, before a rule turns them into estimates."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

OUTCOMES = "outcomes.npz"


class Outcomes(NamedTuple):
    # Order learning stores probabilities [N, M, 3] against its M references. Other methods store an
    # estimate for each of the K chains, [N, K].
    values: np.ndarray
    # The type classifier's score for each chain, [N, K].
    types: np.ndarray
    # The similarity of each image to each reference, [N, M], which the posterior median uses.
    likeness: np.ndarray = np.zeros(0)
    # Language-driven methods on cached features: the estimates [N, 1] without stage 2.
    stage_1: np.ndarray = np.zeros(0)
    # The standard deviation of each estimate, [N], if the method knows it.
    doubt: np.ndarray = np.zeros(0)

    @classmethod
    def of_classes(cls, classes: np.ndarray, ranks: Sequence[float]) -> "Outcomes":
        """Build outcomes from estimates [N, K] that are fractional indices into `ranks`."""
        values = np.interp(classes, np.arange(len(ranks)), ranks)
        return cls(values, np.zeros_like(values))

    def save(self, folder: Path) -> None:
        np.savez(folder / OUTCOMES, **self._asdict())

    @classmethod
    def load(cls, folder: Path) -> "Outcomes":
        with np.load(folder / OUTCOMES) as arrays:
            return cls(**arrays)
