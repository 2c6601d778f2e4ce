"""What a network says of N images, before any rule is applied."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

OUTCOMES = "outcomes.npz"


class Outcomes(NamedTuple):
    # Order learning: probabilities [N, M, 3] against all references. Others: estimates [N, K].
    values: np.ndarray
    # The type classifier's scores [N, K].
    types: np.ndarray

    def save(self, folder: Path) -> None:
        np.savez(folder / OUTCOMES, values=self.values, types=self.types)

    @classmethod
    def load(cls, folder: Path) -> "Outcomes":
        with np.load(folder / OUTCOMES) as arrays:
            return cls(arrays["values"], arrays["types"])
