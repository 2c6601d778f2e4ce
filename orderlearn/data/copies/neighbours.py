"""Nearest-neighbour search, which is exact for small sets and uses k-means cells for large ones."""

import numpy as np
from scipy.sparse import coo_array

CELL = 1000  # A cell holds this many points on average.
PROBES = 8  # Each point is a candidate in this many of its nearest cells.
BATCH = 256


def neighbours(points: np.ndarray, count: int) -> np.ndarray:
    """Return about the `count` nearest points to each, itself included and unsorted: [N, count]."""
    points = points - points.mean(axis=0)
    if len(points) <= CELL * PROBES:
        return _nearest(points, points, count)
    centres = _k_means(points, len(points) // CELL)
    homes, probed = _nearest(points, centres, 1)[:, 0], _nearest(points, centres, PROBES)
    found = np.repeat(np.arange(len(points), dtype=np.int32)[:, None], count, axis=1)
    for cell in np.unique(homes):
        members = np.flatnonzero(homes == cell)
        offered = np.union1d(members, np.flatnonzero(probed == cell) // probed.shape[1])
        nearest = offered[_nearest(points[members], points[offered], count)]
        found[members, : nearest.shape[1]] = nearest
    return found


def _k_means(points: np.ndarray, count: int) -> np.ndarray:
    """Run a few k-means iterations on a sample. The cells need not be optimal."""
    sample = points[np.random.default_rng(0).permutation(len(points))[: 100 * count]]
    centres = sample[:count]
    for _ in range(10):
        homes = np.unique(_nearest(sample, centres, 1)[:, 0], return_inverse=True)[1]
        shares = (1 / np.bincount(homes)[homes]).astype(np.float32)
        centres = coo_array((shares, (homes, np.arange(len(sample))))) @ sample
    return centres


def _nearest(queries: np.ndarray, points: np.ndarray, count: int) -> np.ndarray:
    count, halves = min(count, len(points)), (points**2).sum(axis=1) / 2
    found = np.empty((len(queries), count), np.int32)
    for start in range(0, len(queries), BATCH):
        # The query's own norm is left out, since it does not change the order.
        distances = halves - queries[start : start + BATCH] @ points.T
        found[start : start + BATCH] = np.argpartition(distances, count - 1)[:, :count]
    return found
