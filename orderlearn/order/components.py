"""Principal components, which make thousands of features few enough to fit exactly."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh

SAMPLE = 2048  # So many images are enough to find the axes.


class Components(NamedTuple):
    mean: np.ndarray  # [D]
    scale: np.ndarray  # [D]; it gives the standardised features a mean squared length of 1.
    axes: np.ndarray  # [K, D]

    def standardise(self, features: np.ndarray) -> np.ndarray:
        return (features - self.mean) / self.scale

    def project(self, features: np.ndarray) -> np.ndarray:
        return (self.standardise(features) @ self.axes.T).astype(float)


def principal_components(features: np.ndarray, most: int) -> Components:
    """Standardise features [N, D], and find at most so many of their axes."""
    sample = features[:: len(features) // SAMPLE + 1].astype(np.float32)
    mean, std = sample.mean(0), sample.std(0)
    # A feature that hardly varies among these images must not outweigh the others in new ones.
    scale = np.maximum(std, 0.05 * std.mean() + 1e-8) * len(std) ** 0.5
    standard = (sample - mean) / scale
    # The Gram matrix is the smaller one, since there are usually more features than images.
    largest = max(0, len(sample) - most), len(sample) - 1
    values, vectors = eigh(standard @ standard.T, subset_by_index=largest)
    kept = values > 1e-5 * max(values[-1], 1)
    return Components(mean, scale, (vectors[:, kept] / np.sqrt(values[kept])).T @ standard)
