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


def bootstrap_interval(values: np.ndarray, people: np.ndarray) -> tuple[float, float]:
    """The 95% percentile interval of the mean. All the values of one person are drawn together."""
    codes = pd.factorize(people)[0]
    sums, counts = np.bincount(codes, values), np.bincount(codes)
    random = np.random.default_rng(0)
    draws = (random.integers(len(sums), size=len(sums)) for _ in range(RESAMPLES))
    low, high = np.percentile([sums[d].sum() / counts[d].sum() for d in draws], [2.5, 97.5])
    return float(low), float(high)
