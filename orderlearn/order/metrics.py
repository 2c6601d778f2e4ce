"""Errors of estimates, and how uncertain they are."""

import numpy as np
import pandas as pd

RESAMPLES = 2000


def mae(labels: np.ndarray, estimates: np.ndarray) -> float:
    """The mean absolute error. On aesthetic scores, the paper calls it MASD."""
    return float(np.abs(estimates - labels).mean())


def cumulative_score(labels: np.ndarray, estimates: np.ndarray, tolerance: float) -> float:
    """CS: the percentage of absolute errors that are at most `tolerance`.

    >>> cumulative_score(np.array([20, 20]), np.array([25, 26]), 5)
    50.0
    """
    return float(100 * within(labels, estimates, tolerance).mean())


def within(labels: np.ndarray, estimates: np.ndarray, tolerance: float) -> np.ndarray:
    return np.abs(estimates - labels) <= tolerance + 1e-9


def pearson(labels: np.ndarray, scores: np.ndarray) -> float | None:
    """Pearson's r. Undefined when either side is constant."""
    if np.ptp(labels) == 0 or np.ptp(scores) == 0:
        return None
    return float(np.corrcoef(labels, scores)[0, 1])


def spearman(labels: np.ndarray, estimates: np.ndarray) -> float | None:
    """Spearman's ρ, with ties at their mean rank. Undefined when either side is constant."""
    return pearson(pd.Series(labels).rank().to_numpy(), pd.Series(estimates).rank().to_numpy())


def confusion(labels: np.ndarray, estimates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The grades that occur, and how often each (a row) is estimated as each (a column)."""
    grades, codes = np.unique([labels, estimates], return_inverse=True)
    counts = np.zeros((len(grades), len(grades)), int)
    np.add.at(counts, tuple(codes.reshape(2, -1)), 1)
    return grades, counts


def quadratic_kappa(counts: np.ndarray) -> float | None:
    """Cohen's κ of a confusion matrix, with quadratic weights. Undefined for a single grade.

    >>> quadratic_kappa(np.array([[3, 1], [1, 3]]))
    0.5
    """
    weights = np.subtract.outer(*[np.arange(len(counts))] * 2) ** 2
    chance = (weights * np.outer(counts.sum(1), counts.sum(0))).sum() / counts.sum()
    return float(1 - (weights * counts).sum() / chance) if chance else None


def calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    """ECE: the mean gap between confidence and accuracy, within ten even bins of confidence.

    >>> calibration_error(np.array([0.75, 0.75]), np.array([True, False]))
    0.25
    """
    bins = np.minimum(confidence * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(bins))


def bootstrap_interval(values: np.ndarray, people: np.ndarray) -> tuple[float, float]:
    """The 95% percentile interval of the mean. All the values of one person are drawn together."""
    codes = pd.factorize(people)[0]
    sums, counts = np.bincount(codes, values), np.bincount(codes)
    random = np.random.default_rng(0)
    # Drawing many resamples at once is far faster, and drawing all could fill the memory.
    batches = np.array_split(np.arange(RESAMPLES), min(len(sums) // 50 + 1, RESAMPLES))
    draws = (random.integers(len(sums), size=(len(batch), len(sums))) for batch in batches)
    means = np.concatenate([sums[d].sum(1) / counts[d].sum(1) for d in draws])
    low, high = np.percentile(means, [2.5, 97.5])
    return float(low), float(high)
