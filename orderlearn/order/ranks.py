"""The classes Θ that an estimate can take."""

import numpy as np

MOST_WHOLE_RANKS = 200
REAL_RANKS = 101


def ranks_of(labels: np.ndarray) -> np.ndarray:
    """Every whole number in the labels' range, or an even grid over real or widespread labels.

    >>> ranks_of(np.array([-1.0, 2.0])).tolist()
    [-1.0, 0.0, 1.0, 2.0]
    """
    low, high = labels.min(), labels.max()
    if (labels % 1 == 0).all() and high - low < MOST_WHOLE_RANKS:
        return np.arange(low, high + 1, dtype=float)
    return np.array([float(f"{rank:.12g}") for rank in np.linspace(low, high, REAL_RANKS)])


def are_whole(ranks: np.ndarray) -> bool:
    return bool(ranks[0] % 1 == 0 and (np.diff(ranks) == 1).all())


def nearest_rank(labels: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """The index of each label's class."""
    return np.searchsorted((ranks[:-1] + ranks[1:]) / 2, labels, side="right")
