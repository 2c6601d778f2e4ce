"""From a regression's mean to the median, which has the least absolute error.

Near either end of the labels, errors can only go one way, and so the mean lies further in than the
median. A rising line of a few pieces, fitted to held-out estimates, moves it back.
"""

from typing import Self

import numpy as np

from orderlearn.core.settings import Settings

KNOTS, FOLDS = 5, 5
FEWEST = 200  # On fewer images, the line adds more noise than it takes away.
LEAST_SLOPE = 0.1  # A flat piece would give different images the same score.


class MedianLine(Settings):
    knots: tuple[float, ...]
    values: tuple[float, ...]

    def __call__(self, means: np.ndarray) -> np.ndarray:
        beyond = means - means.clip(self.knots[0], self.knots[-1])
        return np.interp(means, self.knots, self.values) + beyond

    @classmethod
    def fit(cls, means: np.ndarray, labels: np.ndarray) -> Self:
        from scipy.optimize import minimize  # It is slow to import.

        knots = np.quantile(means, np.linspace(0, 1, KNOTS)) + 1e-3 * np.arange(KNOTS)
        rises = np.clip((means[:, None] - knots[:-1]) / np.diff(knots), 0, 1)
        design = np.column_stack([np.ones(len(means)), rises])

        def loss(steps: np.ndarray) -> tuple[float, np.ndarray]:
            errors = design @ steps - labels
            rounded = np.hypot(errors, 0.5)  # This is the absolute error, with a smooth corner.
            return rounded.sum(), (errors / rounded) @ design

        bounds = [(None, None), *((LEAST_SLOPE * gap, None) for gap in np.diff(knots))]
        best = minimize(loss, np.diff(knots, prepend=0), jac=True, bounds=bounds).x
        return cls(knots=knots.round(4).tolist(), values=best.cumsum().round(4).tolist())


def held_out_medians(
    means: np.ndarray, labels: np.ndarray, subjects: np.ndarray
) -> np.ndarray | None:
    """Each image's median by a line that did not see its subject, if that lowers the error."""
    names, codes = np.unique(subjects, return_inverse=True)
    if len(means) < FEWEST or len(names) < FOLDS:
        return None
    medians = np.empty(len(means))
    for own in codes % FOLDS == np.arange(FOLDS)[:, None]:
        medians[own] = MedianLine.fit(means[~own], labels[~own])(means[own])
    return medians if np.abs(medians - labels).sum() < np.abs(means - labels).sum() else None
