"""Split-conformal intervals, which are wider for the images that the comparator doubts."""

import math

import numpy as np

from orderlearn.order.ranks import are_whole

COVERAGE = 0.9
# Keeps one confident mistake from stretching every interval.
LEAST_DOUBT = 0.02


def conformal_radius(errors: np.ndarray, doubt: np.ndarray) -> float | None:
    """From held-out errors, the half-width per unit of doubt. None when they are too few."""
    place = math.ceil(COVERAGE * (len(errors) + 1))
    if place > len(errors):
        return None
    return float(np.sort(np.abs(errors) / (doubt + LEAST_DOUBT))[place - 1])


def conformal_interval(
    estimates: np.ndarray, doubt: np.ndarray, radius: float | None, ranks: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`low` and `high`, within the ranks' range. With no radius, that whole range."""
    half = (math.inf if radius is None else radius) * (doubt + LEAST_DOUBT) + 1e-9
    low, high = estimates - half, estimates + half
    if are_whole(ranks):
        low, high = np.ceil(low), np.floor(high)  # holds the same whole labels
    return low.clip(ranks[0], ranks[-1]), high.clip(ranks[0], ranks[-1])
