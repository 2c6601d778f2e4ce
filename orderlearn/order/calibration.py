"""Putting scores on the scale of a few labelled images."""

from typing import Self

import numpy as np
from scipy.interpolate import make_interp_spline
from scipy.special import ndtri

from orderlearn.core.settings import Settings
from orderlearn.order.metrics import mae


class Calibration(Settings):
    """A rising line through knots, which goes on beyond its ends, so that it keeps every order."""

    scores: tuple[float, ...]
    labels: tuple[float, ...]

    @classmethod
    def of(cls, scores: np.ndarray, labels: np.ndarray) -> Self:
        """Regress the labels on the scores, or their normal quantiles if that errs less.

        The second is a Gaussian copula, which follows the labels however skewed they are.
        """
        distinct, which, counts = np.unique(labels, return_inverse=True, return_counts=True)
        centred = scores - scores.mean()

        def through(levels: np.ndarray) -> Self:
            target = levels[which]
            slope = max(centred @ target / (centred @ centred + 1e-12), 1e-3 * target.std())
            return cls(scores=scores.mean() + (levels - target.mean()) / slope, labels=distinct)

        lines = through(distinct), through(ndtri((counts.cumsum() - counts / 2) / len(labels)))
        return min(lines, key=lambda line: mae(labels, line(scores)))

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        return make_interp_spline(self.scores, self.labels, k=1)(scores)
