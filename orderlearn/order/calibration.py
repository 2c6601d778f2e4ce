"""Putting scores on the scale of a few labelled images."""

from typing import Self

import numpy as np
from scipy.interpolate import make_interp_spline
from scipy.special import ndtri

from orderlearn.core.settings import Settings


class Calibration(Settings):
    """A rising line through knots, which goes on beyond its ends, so that it keeps every order."""

    scores: tuple[float, ...]
    labels: tuple[float, ...]

    @classmethod
    def of(cls, scores: np.ndarray, labels: np.ndarray) -> Self:
        """Regress the labels' normal quantiles on the scores (a Gaussian copula).

        A score then maps to the median label of such images, however skewed the labels are.
        """
        distinct, which, counts = np.unique(labels, return_inverse=True, return_counts=True)
        normal = ndtri((counts.cumsum() - counts / 2) / len(labels))
        centred, target = scores - scores.mean(), normal[which]
        slope = max(centred @ target / (centred @ centred + 1e-12), 1e-3)
        return cls(scores=scores.mean() + (normal - target.mean()) / slope, labels=distinct)

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        return make_interp_spline(self.scores, self.labels, k=1)(scores)
