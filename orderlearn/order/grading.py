"""Calibrated probabilities of a few grades.

The evidence about an image is a number for each grade k but the last, which is near 1 if the image
is above k and near 0 if it is not. A multinomial logistic regression turns it into probabilities.
"""

from typing import Self

import numpy as np

from orderlearn.core.settings import Settings
from orderlearn.order.ranks import ranks_of

MOST_GRADES = 12
FOLDS = 10
# The priors' standard deviations: of the slope that all grades share, and of each other weight.
SLOPE, DEPARTURE = 10, 2
LEAST_SLOPE = 4
# With fewer subjects than MANY, only the shared slope and the biases are fitted, and with at most
# FEW, only the slope.
FEW, MANY = 20, 100


def levels_of(labels: np.ndarray) -> tuple[float, ...]:
    """The distinct labels, if they are grades and not just a few measurements.

    >>> levels_of(np.array([0.0, 20, 33] * 2)), levels_of(np.array([0.0, 20, 33, 50]))
    ((0.0, 20.0, 33.0), ())
    """
    distinct = np.unique(labels)
    repeated = len(labels) >= 2 * len(distinct) or len(ranks_of(labels)) <= MOST_GRADES
    return tuple(distinct.tolist()) if repeated and len(distinct) <= MOST_GRADES else ()


def steps(places: np.ndarray, count: int) -> np.ndarray:
    """The evidence [N, count − 1] of places among the grades, which need not be whole numbers.

    >>> steps(np.array([1.25]), 4).tolist()
    [[1.0, 0.25, 0.0]]
    """
    return np.clip(places[:, None] - np.arange(count - 1), 0, 1)


def softmax(logits: np.ndarray) -> np.ndarray:
    """SciPy has this too, but importing it would slow every prediction's start."""
    weights = np.exp(logits - logits.max(1, keepdims=True))
    return weights / weights.sum(1, keepdims=True)


def median_grade(probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The grade of least expected absolute error, and that error as a share of the range."""
    places = np.arange(probabilities.shape[1])
    medians = (probabilities.cumsum(1) < 0.5).sum(1)
    return medians, (probabilities * np.abs(places - medians[:, None])).sum(1) / places[-1]


class Grading(Settings):
    weights: tuple[tuple[float, ...], ...]  # [C, C]. The last row is the bias.

    def __call__(self, evidence: np.ndarray) -> np.ndarray:
        return softmax(_design(evidence) @ np.array(self.weights))

    @classmethod
    def fit(
        cls, evidence: np.ndarray, places: np.ndarray, subjects: np.ndarray, balanced: bool
    ) -> Self:
        """Fit to held-out evidence. With `balanced`, each grade weighs as much as any other.

        The weights are drawn toward the adjacent-category model, in which the evidence for "above
        k" alone sets the odds of k + 1 to k. So a rare grade needs few images of its own.
        """
        from scipy.optimize import minimize  # It is slow to import.

        x, count = _design(evidence), evidence.shape[1] + 1
        adjacent, truth = np.triu(np.ones((count, count)), 1), np.eye(count)[places]
        shares = 1 / np.bincount(places)[places] if balanced else np.ones(len(places))
        shares = (shares / shares.mean())[:, None]
        precisions = 1 / np.r_[SLOPE, np.full(count**2, DEPARTURE)] ** 2

        def weights_of(values: np.ndarray) -> np.ndarray:
            return values[0] * adjacent + values[1:].reshape(count, count)

        def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
            p = softmax(x @ weights_of(values))
            slopes = x.T @ (shares * (p - truth))
            value = precisions @ values**2 / 2 - (shares * truth * np.log(p + 1e-300)).sum()
            return value, np.r_[(slopes * adjacent).sum(), slopes.ravel()] + precisions * values

        # Leaving out one of few subjects moves the others' mean away from its label. A free fit
        # would learn from this that the evidence runs the wrong way.
        bounds = np.tile([-np.inf, np.inf], (len(precisions), 1))
        if len(set(subjects)) < MANY:
            bounds[0, 0], bounds[1:-count] = LEAST_SLOPE, 0
        if len(set(subjects)) <= FEW:
            bounds[-count:] = 0
        best = minimize(loss, np.zeros(len(precisions)), jac=True, bounds=bounds).x
        return cls(weights=weights_of(best).round(4).tolist())


def cross_fitted(
    evidence: np.ndarray, places: np.ndarray, subjects: np.ndarray, balanced: bool
) -> np.ndarray:
    """Each image's probabilities, from a grading that was fitted without its subject."""
    folds = np.unique(subjects, return_inverse=True)[1] % FOLDS
    found = np.empty((len(places), evidence.shape[1] + 1))
    for own in folds == np.unique(folds)[:, None]:
        others = own if own.all() else ~own
        grading = Grading.fit(evidence[others], places[others], subjects[others], balanced)
        found[own] = grading(evidence[own])
    return found


def _design(evidence: np.ndarray) -> np.ndarray:
    return np.column_stack([evidence - 0.5, np.ones(len(evidence))])
