"""The ranks Θ: the classes that an estimate can take."""

import math
from collections.abc import Sequence

import numpy as np

MOST_RANKS = 200
REAL_RANKS = 101
FEWEST_AGES, OLDEST = 20, 130


def ranks_of(labels: np.ndarray) -> np.ndarray:
    """An even grid over the labels or, if they are skewed, their percentiles.

    >>> ranks_of(np.array([-1.0, 0.0, 2.0])).tolist(), ranks_of(np.array([1, 1.5, 2.5])).tolist()
    ([-1.0, 0.0, 1.0, 2.0], [1.0, 1.5, 2.0, 2.5])
    >>> ranks_of(np.array([1.0, 2, 3, 5, 8, 900])).tolist()
    [1.0, 2.0, 3.0, 5.0, 8.0, 900.0]
    """
    if not are_skewed(labels):
        return even_grid(labels)
    distinct = np.unique(labels)
    return distinct if len(distinct) <= REAL_RANKS else np.unique(percentiles(labels))


def even_grid(labels: np.ndarray) -> np.ndarray:
    """The coarsest even grid that holds every label, or one of 101 ranks over real labels."""
    distinct = np.unique(labels)
    span = np.ptp(distinct)
    shares = (distinct - distinct[0]) / span
    counts = range(len(distinct), MOST_RANKS + 1)
    fits = (n for n in counts if np.abs((shares * (n - 1) + 0.5) % 1 - 0.5).max() < 1e-6)
    grid = np.linspace(distinct[0], distinct[-1], next(fits, REAL_RANKS))
    # Rounding turns 0.30000000000000004 into 0.3. Labels far from zero need more digits.
    digits = 12 + max(0, int(math.log10(np.abs(distinct).max() / span)))
    return np.array([float(f"{rank:.{digits}g}") for rank in grid])


def tenth_of_range(labels: np.ndarray) -> float:
    """Rounded down to whole steps of the even grid, so that it is 0 for ten grades or fewer."""
    grid = even_grid(labels)
    return float(f"{grid[(len(grid) - 1) // 10] - grid[0]:.12g}")


def are_skewed(labels: np.ndarray) -> bool:
    """Whether most pairs of different labels lie within a tenth of the range, as prices do.

    That share is a fifth for uniform labels, and about a third for normal ones.
    """
    ordered = np.sort(labels)
    above = ordered.searchsorted(ordered, "right")
    close = ordered.searchsorted(ordered + tenth_of_range(labels), "right") - above
    return bool(close.sum() > (len(ordered) - above).sum() / 2)


def percentiles(labels: np.ndarray) -> np.ndarray:
    return np.quantile(labels, np.linspace(0, 1, REAL_RANKS), method="nearest")


def are_whole(ranks: np.ndarray) -> bool:
    return bool(ranks[0] % 1 == 0 and (np.diff(ranks) == 1).all())


def look_like_ages(labels: np.ndarray) -> bool:
    return bool(labels.min() >= 0 and np.ptp(labels) >= FEWEST_AGES and labels.max() <= OLDEST)


def place_of(labels: np.ndarray, ranks: Sequence[float]) -> np.ndarray:
    """Each label's index among the ranks, with a fraction if it lies between two."""
    return np.interp(labels, ranks, np.arange(len(ranks)))


def label_at(places: np.ndarray, ranks: Sequence[float]) -> np.ndarray:
    """The inverse of `place_of`. It goes on beyond the ranks, so that no two images need tie.

    >>> label_at(np.array([-0.5, 1.5]), [10, 20, 40]).tolist()
    [5.0, 30.0]
    """
    below = np.clip(np.floor(places), 0, len(ranks) - 2).astype(int)
    return np.array(ranks)[below] + (places - below) * np.diff(ranks)[below]


def nearest_rank(labels: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """The index of each label's class."""
    return np.searchsorted((ranks[:-1] + ranks[1:]) / 2, labels, side="right")
