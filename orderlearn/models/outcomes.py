"""A network's raw outputs for N images, before a rule turns them into estimates."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

OUTCOMES, CROSS_VALIDATED = "outcomes.npz", "cross_validated.npz"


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
    # A method with a ridge gives finished scores [N] and, for grades, probabilities [N, C].
    scores: np.ndarray = np.zeros(0)
    probabilities: np.ndarray = np.zeros(0)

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


class CrossValidated(NamedTuple):
    """The outcomes of training images, each from a model that was fitted without its subject."""

    rows: np.ndarray
    outcomes: Outcomes

    def save(self, folder: Path) -> None:
        np.savez(folder / CROSS_VALIDATED, rows=self.rows, **self.outcomes._asdict())

    @classmethod
    def load(cls, folder: Path) -> "CrossValidated | None":
        if not (folder / CROSS_VALIDATED).exists():
            return None
        with np.load(folder / CROSS_VALIDATED) as arrays:
            return cls(arrays["rows"], Outcomes(*(arrays[name] for name in Outcomes._fields)))
