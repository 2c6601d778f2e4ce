"""Principal components, which make thousands of features few enough to fit exactly."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.ndimage import median_filter
from scipy.special import softmax

SAMPLE = 1024  # So many images are enough to find the axes.


class Components(NamedTuple):
    mean: np.ndarray  # [D]
    scale: np.ndarray  # [D]; it gives the standardised features a mean squared length of 1.
    axes: np.ndarray  # [K, D]

    def standardise(self, features: np.ndarray) -> np.ndarray:
        return (features - self.mean) / self.scale

    def project(self, features: np.ndarray) -> np.ndarray:
        return (self.standardise(features) @ self.axes.T).astype(float)


def principal_components(features: np.ndarray, most: int, tilt: float = 0) -> Components:
    """Standardise features [N, D], and find at most so many of their axes.

    The last feature gets e^tilt times the variance of the first. An encoder lists its features
    from shallow to deep, so a negative tilt favours colour and texture, and a positive one meaning.
    """
    places = np.linspace(0, len(features) - 1, min(len(features), SAMPLE)).astype(int)
    sample = features[places].astype(np.float32)
    # Each feature is scaled like its neighbours, which come from the same layer. That evens out
    # the layers, and keeps the proportions within each.
    mean, std = sample.mean(0), median_filter(sample.std(0), sample.shape[1] // 10 + 1)
    shares = softmax(np.linspace(0, tilt, len(std), dtype=np.float32))
    # A feature that hardly varies among these images must not outweigh the others in new ones.
    scale = np.maximum(std, 0.05 * std.mean() + 1e-8) / np.sqrt(shares)
    standard = (sample - mean) / scale
    # The Gram matrix is the smaller one, since there are usually more features than images.
    largest = max(0, len(sample) - most), len(sample) - 1
    values, vectors = eigh(standard @ standard.T, subset_by_index=largest)
    kept = values > 1e-5 * max(values[-1], 1)
    return Components(mean, scale, (vectors[:, kept] / np.sqrt(values[kept])).T @ standard)
