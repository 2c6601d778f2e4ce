"""Split-conformal intervals, which are wider for the images that the comparator doubts.

The ranks are divided into bands, and each band has a radius of its own (label-conditional, or
Mondrian, conformal prediction). With one radius for all, the common grades would decide it, and
the intervals would miss the rare ones. Errors are measured on a scale on which the ranks are
evenly spaced, so that the intervals of skewed labels grow with the label.
"""

import math
from collections.abc import Sequence

import numpy as np

from orderlearn.order.grading import MOST_GRADES
from orderlearn.order.ranks import are_whole, nearest_rank

COVERAGE = 0.9
FEWEST = 9  # held-out subjects; with fewer, no error is sure to be above 90% of future ones
LEAST_DOUBT = 0.02  # keeps one confident mistake from stretching every interval
BAND = 100  # with more ranks than MOST_GRADES, there is a band for every so many held-out images


def conformal_radii(
    labels: np.ndarray,
    estimates: np.ndarray,
    doubt: np.ndarray,
    subjects: np.ndarray,
    ranks: np.ndarray,
) -> tuple[float, ...]:
    """Each band's half-width per unit of doubt. There is none if the images are too few."""
    if len(labels) < FEWEST:
        return ()
    even = _even(ranks)
    errors = np.interp(labels, ranks, even) - np.interp(estimates, ranks, even)
    scores = np.abs(errors) / (doubt + LEAST_DOUBT)
    count = len(ranks) if len(ranks) <= MOST_GRADES else np.clip(len(labels) // BAND, 1, len(ranks))
    bands = _bands(len(ranks), count)[nearest_rank(labels, ranks)]
    overall, radii = _quantile(scores, subjects), []
    for own in bands == np.arange(count)[:, None]:
        enough = len(set(subjects[own])) >= FEWEST
        radii.append(
            _quantile(scores[own], subjects[own]) if enough else scores[own].max(initial=overall)
        )
    return tuple(radii)


def conformal_interval(
    estimates: np.ndarray, doubt: np.ndarray, radii: Sequence[float], ranks: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`low` and `high`, which span every label that lies within its own band's radius."""
    radii, even = radii or [math.inf], _even(ranks)
    firsts = np.flatnonzero(np.diff(_bands(len(ranks), len(radii)))) + 1
    edges = np.concatenate([[-math.inf], (even[firsts - 1] + even[firsts]) / 2, [math.inf]])
    centres = np.interp(estimates, ranks, even)[:, None]
    halves = np.outer(doubt + LEAST_DOUBT, radii) + 1e-9 * even[1]
    lows, highs = np.maximum(centres - halves, edges[:-1]), np.minimum(centres + halves, edges[1:])
    reached = lows <= highs
    low = np.interp(np.where(reached, lows, centres).min(1), even, ranks)
    high = np.interp(np.where(reached, highs, centres).max(1), even, ranks)
    return (np.ceil(low), np.floor(high)) if are_whole(ranks) else (low, high)


def _quantile(scores: np.ndarray, subjects: np.ndarray) -> float:
    """Images of one subject err alike, so the small-sample correction counts subjects."""
    count = len(set(subjects))
    share = min(1, math.ceil(COVERAGE * (count + 1)) / count)
    return float(np.sort(scores)[math.ceil(share * len(scores) - 1e-9) - 1])


def _bands(ranks: int, count: int) -> np.ndarray:
    """The band of each rank."""
    return np.arange(ranks) * count // ranks


def _even(ranks: np.ndarray) -> np.ndarray:
    return np.linspace(0, np.ptp(ranks), len(ranks))
