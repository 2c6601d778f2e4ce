"""Descriptors for finding candidate copies. They change little with a crop, rotation or flip."""

from collections.abc import Sequence

import cv2
import numpy as np
from scipy.linalg import eigh

from orderlearn.data.copies.alignment import WARPS
from orderlearn.data.copies.matching import CELLS, cells
from orderlearn.data.copies.spectrum import grey, window

DIMENSIONS = 48
VIEWS = 3


def features(pixels: np.ndarray) -> np.ndarray:
    """Return the colours and edges of a window's cells, in a form that ignores mirroring."""
    luminance = grey(pixels)
    dx, dy = cv2.Sobel(luminance, -1, 1, 0), cv2.Sobel(luminance, -1, 0, 1)
    edges = np.abs(cv2.merge([dx, dy, 0.7 * (dx + dy), 0.7 * (dx - dy)]))
    both = np.dstack([cells(pixels), np.sqrt(cells(edges))])
    left = both[:, : CELLS // 2]
    right = both[:, : CELLS // 2 - 1 : -1, [0, 1, 2, 3, 4, 6, 5]]  # A flip swaps the diagonals.
    return np.concatenate([left + right, np.abs(left - right)], axis=None)


def projection(pictures: Sequence[np.ndarray]) -> np.ndarray:
    """Fit a projection that separates different thumbnails, but not the warps of one thumbnail.

    This is linear discriminant analysis, with a few warped views of each picture as its class.
    """
    warps = np.random.default_rng(0).choice(WARPS, (len(pictures), VIEWS))
    views = np.array(
        [
            [features(window(picture, warp)) for warp in (WARPS[0], *some)]
            for picture, some in zip(pictures, warps, strict=True)
        ]
    )
    width = views.shape[-1]
    within = np.cov((views[:, 1:] - views[:, :1]).reshape(-1, width).T)
    within += (0.01 * np.trace(within) / width + 1e-8) * np.eye(width)
    total = np.cov(views.reshape(-1, width).T)
    return eigh(total, within)[1][:, -DIMENSIONS:].astype(np.float32)
