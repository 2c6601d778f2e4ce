"""Telling whether an image is of the kind that a model has seen, from its features alone.

The training images lie near a subspace of their first principal components. An image of another
kind lies far from it, so the distance to that subspace is the measure.
"""

from typing import NamedTuple

import numpy as np

AXES = 32
FOLDS = 5
FEWEST_SUBJECTS = 12  # The region of fewer would hold nearly any picture.
# The limit lies this many times as far beyond the median distance as the 90th percentile does,
# on a logarithmic scale.
REACH = 2.5
LEAST_LIMIT = 1.5  # times the median, because a few images understate the spread
MARGIN = 1.1  # beyond the farthest 0.5% of the images, for sets with a long tail


class Region(NamedTuple):
    mean: np.ndarray  # [D]
    scale: np.ndarray  # [D]
    axes: np.ndarray  # [AXES, D]
    limit: np.ndarray  # the largest distance of a familiar image

    def distances(self, features: np.ndarray) -> np.ndarray:
        standard, axes = (features - self.mean) / self.scale, self.axes.astype(np.float32)
        return np.linalg.norm(standard - standard @ axes.T @ axes, axis=1)

    def holds(self, features: np.ndarray) -> np.ndarray:
        return self.distances(features) <= self.limit

    def widened_to(self, features: np.ndarray) -> "Region":
        """Return this region, with a limit that is large enough for these images too."""
        limit = max(self.limit, MARGIN * self.distances(features).max())
        return self._replace(limit=np.array(limit, np.float32))


def region_of(features: np.ndarray, subjects: np.ndarray) -> Region:
    """The region that holds nearly all new images like these [N, D].

    Its limit comes from cross-validation by subject, because a second picture of a known
    subject would lie too near.
    """
    features = features.astype(np.float32)
    codes = np.unique(subjects, return_inverse=True)[1]
    folds = (codes if codes.any() else np.arange(len(features))) % FOLDS
    held_out = (folds == fold for fold in np.unique(folds))
    distances = np.concatenate(
        [_subspace(features[~own]).distances(features[own]) for own in held_out]
    )
    median, high, highest = np.quantile(distances, [0.5, 0.9, 0.995]) + 1e-6
    limit = max(median * (high / median) ** REACH, median * LEAST_LIMIT, highest * MARGIN)
    return _subspace(features)._replace(limit=np.array(limit, np.float32))


def _subspace(features: np.ndarray) -> Region:
    mean, std = features.mean(0), features.std(0)
    # A feature that hardly varies among these images must not outweigh all the others.
    scale = np.hypot(std, 0.3 * std.mean()) + 1e-6
    standard = (features - mean) / scale
    # The Gram matrix is the smaller one, since there are usually more features than images.
    weights = np.linalg.eigh(standard @ standard.T).eigenvectors[:, ::-1]
    axes = np.linalg.qr(standard.T @ weights[:, : min(AXES, len(features) // 4)]).Q.T
    return Region(mean, scale, axes.astype(np.float16), np.array(np.inf))
