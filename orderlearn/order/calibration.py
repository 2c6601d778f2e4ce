"""Putting scores on the scale of a few labelled images.

The labelled images say which scores each label gets. They may have been picked to span the scale,
so how common each label is comes from the scores of many unlabelled ones. By Bayes' rule, a score
then maps to the median label of such images.
"""

from typing import Self

import numpy as np
from scipy.interpolate import make_interp_spline
from scipy.special import ndtri, softmax

from orderlearn.core.settings import Settings
from orderlearn.order.ranks import nearest_rank, ranks_of

EM_ROUNDS = 2  # More rounds follow the noise in the few labels.


class Calibration(Settings):
    """A rising line through knots, which goes on beyond its ends, so that it keeps every order."""

    scores: tuple[float, ...]
    labels: tuple[float, ...]

    @classmethod
    def of(cls, scores: np.ndarray, labels: np.ndarray, population: np.ndarray) -> Self:
        """Fit it to labelled scores, for images whose scores are spread like `population`."""
        classes = nearest_rank(labels, ranks_of(labels))
        _, which, counts = np.unique(classes, return_inverse=True, return_counts=True)
        levels = np.bincount(which, labels) / counts
        centres, variance = _expected_scores(scores, which, levels)

        def posterior(of: np.ndarray) -> np.ndarray:
            return softmax(np.log(shares) - (of[:, None] - centres) ** 2 / variance / 2, axis=1)

        shares = counts / len(labels)
        for _ in range(EM_ROUNDS):
            shares = posterior(population).mean(0) + 1e-3 * counts / len(labels)

        # Bisection finds the score at which the median passes from each level to the next.
        middles = (centres[:-1] + centres[1:]) / 2
        borders, reach = middles, np.ptp(centres) + 10 * variance**0.5
        for step in reach / 2 ** np.arange(30):
            borders = borders + step * np.sign(posterior(borders).cumsum(1).diagonal() - 0.5)
        borders += 1e-3 * (middles - borders)  # Borders that no score reaches must not coincide.
        ends = borders[[0, -1]] + centres[[0, -1]] - middles[[0, -1]]
        return cls(
            scores=[ends[0], *borders, ends[1]],
            labels=[levels[0], *(levels[:-1] + levels[1:]) / 2, levels[-1]],
        )

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        return make_interp_spline(self.scores, self.labels, k=1)(scores)


def _expected_scores(
    scores: np.ndarray, which: np.ndarray, levels: np.ndarray
) -> tuple[np.ndarray, float]:
    """Return the mean score at each level, and the variance around it.

    It is a rising line in the labels, their logarithms or their normal quantiles, whichever fits.
    """
    counts = np.bincount(which)
    scales = [levels, ndtri((counts.cumsum() - counts / 2) / len(scores))]
    scales += [np.log(levels)] if levels[0] > 0 else []

    def line(scale: np.ndarray) -> tuple[np.ndarray, float]:
        x = (scale - scale[which].mean()) / scale[which].std()
        centres = scores.mean() + max((x[which] * scores).mean(), 1e-3) * x
        return centres, ((scores - centres[which]) ** 2).sum() / max(1, len(scores) - 2) + 1e-6

    return min(map(line, scales), key=lambda fit: fit[1])
