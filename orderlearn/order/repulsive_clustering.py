"""Repulsive clustering of unit vectors, as in DRC-ORID (Lee and Kim 2021)."""

import numpy as np

from orderlearn.order.regular_assign import regular_assign

MOST_ITERATIONS = 100
TOLERANCE = 0.01  # The clustering stops when a smaller share of the points moves.
LEAST_SHARE = 0.5  # Each cluster keeps at least this share of an equal part of the points.


def repulsive_centroids(
    points: np.ndarray, clusters: np.ndarray, count: int, alpha: float
) -> np.ndarray:
    """Return the unit vectors [K, D] along Σ(members) − α/(K − 1)·Σ(others).

    >>> repulsive_centroids(np.eye(2), np.array([0, 1]), 2, alpha=0.75).tolist()
    [[0.8, -0.6], [-0.6, 0.8]]
    """
    members = clusters == np.arange(count)[:, None]
    sums = np.where(members, 1, -alpha / (count - 1)) @ points
    return sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-12)


def repulsive_clustering(
    points: np.ndarray, clusters: np.ndarray, count: int, alpha: float
) -> tuple[np.ndarray, np.ndarray]:
    """Improve the given clusters of `points` [N, D]. Return the clusters and their centroids."""
    for _ in range(MOST_ITERATIONS):
        centroids = repulsive_centroids(points, clusters, count, alpha)
        least = int(LEAST_SHARE * len(points) / count)
        clusters, before = regular_assign(points @ centroids.T, least), clusters
        if (clusters != before).mean() < TOLERANCE:
            break
    return clusters, centroids
