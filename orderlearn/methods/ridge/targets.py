"""What the ridge learns to give for a label, and how an estimate is read from that.

For grades it has an output for each "above grade k". For other labels it either gives the place
among the ranks at once, or has an output for each band of places. The first suits a label that
rises along one direction of the features. The second suits one that shows differently in
different parts of its range, as age does in children and in adults.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from orderlearn.order.grading import steps
from orderlearn.order.ranks import label_at, place_of

BANDS = 24
SHARPNESS = 2  # A band counts as passed from an output of 0.75, and as not reached up to 0.25.
MEAN_SHARE = 0.1  # Without some of the plain mean, the images at either end would all tie.


def targets_of(labels: np.ndarray, levels: Sequence[float], ranks: np.ndarray) -> np.ndarray:
    """Places are evenly spaced, so that the largest of skewed labels do not decide the fit."""
    if levels:
        return steps(place_of(labels, levels), len(levels))
    return place_of(labels, list(ranks))[:, None]


def estimates_of(outputs: np.ndarray, levels: Sequence[float], ranks: np.ndarray) -> np.ndarray:
    """The inverse of `targets_of`, before any calibration."""
    if levels:
        return np.array(levels)[(outputs > 0.5).sum(1)]
    return label_at(outputs[:, 0].clip(0, len(ranks) - 1), list(ranks))


def band_edges(places: np.ndarray) -> tuple[float, ...]:
    """Part the places into bands that hold about as many images each."""
    return tuple(np.unique(np.quantile(places, np.linspace(0, 1, BANDS + 1)).round(4)).tolist())


def to_bands(targets: Tensor, edges: Sequence[float]) -> Tensor:
    """Return how much of each band lies below each place [N, 1]. With no edges, nothing changes."""
    if not edges:
        return targets
    at = targets.new_tensor(edges)
    return ((targets - at[:-1]) / at.diff()).clamp(0, 1)


def from_bands(outputs: Tensor, edges: Sequence[float]) -> Tensor:
    """Return the place [N, 1] at which the bands' outputs fall through a half: the median.

    >>> from_bands(torch.tensor([[1.0, 0.5, 0.0]]), [0, 2, 4, 8]).item()
    3.0
    """
    if not edges:
        return outputs
    at, passed = outputs.new_tensor(edges), (SHARPNESS * (outputs - 0.5) + 0.5).clamp(0, 1)
    return at[0] + torch.lerp(passed, outputs, MEAN_SHARE) @ (at[1:] - at[:-1])[:, None]
