"""The classes Θ that an estimate can take."""

import numpy as np

MOST_RANKS = 200
REAL_RANKS = 101
FEWEST_AGES, OLDEST = 20, 130


def ranks_of(labels: np.ndarray) -> np.ndarray:
    """The coarsest even grid that holds every label, or a fixed one over real labels.

    >>> ranks_of(np.array([-1.0, 0.0, 2.0])).tolist(), ranks_of(np.array([1, 1.5, 2.5])).tolist()
    ([-1.0, 0.0, 1.0, 2.0], [1.0, 1.5, 2.0, 2.5])
    """
    distinct = np.unique(labels)
    shares = (distinct - distinct[0]) / np.ptp(distinct)
    counts = range(len(distinct), MOST_RANKS + 1)
    fits = (n for n in counts if np.abs((shares * (n - 1) + 0.5) % 1 - 0.5).max() < 1e-6)
    grid = np.linspace(distinct[0], distinct[-1], next(fits, REAL_RANKS))
    return np.array([float(f"{rank:.12g}") for rank in grid])


def are_whole(ranks: np.ndarray) -> bool:
    return bool(ranks[0] % 1 == 0 and (np.diff(ranks) == 1).all())


def look_like_ages(labels: np.ndarray) -> bool:
    return bool(labels.min() >= 0 and np.ptp(labels) >= FEWEST_AGES and labels.max() <= OLDEST)


def nearest_rank(labels: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """The index of each label's class."""
    return np.searchsorted((ranks[:-1] + ranks[1:]) / 2, labels, side="right")
