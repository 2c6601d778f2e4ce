"""A picture's spectrum, which is the DCT of its tapered centre, as in perceptual hashes.

The signs of the coefficients tell pictures apart. What similar pictures share, such as the bars of
a solar cell, lies in a few large coefficients, and their signs weigh no more than the others.
Saved models hold these signs, so the constants here must not change.
"""

from io import BytesIO

import cv2
import numpy as np
from PIL import Image

from orderlearn.data.images.crops import resize

SIDE = 64  # The side of a thumbnail, in pixels.
WINDOW = 0.8  # Only this share of the width is used, so that a cropped copy still covers it.
SAMPLES = 48  # The window is resampled to this many pixels a side.
HIGHEST = 30  # The limit on frequencies, in half cycles across the window.
COARSE = 80  # This many of the lowest frequencies still agree after a rough alignment.

# The spectrum keeps all the coarse coefficients and 240 of the next 620, which is too few to
# reconstruct the picture. They are sorted by frequency. U is horizontal, and V is vertical.
_ALL = sorted((u * u + v * v, v, u) for u in range(HIGHEST) for v in range(HIGHEST))[1:]
_RADII, V, U = np.array(_ALL)[np.r_[:COARSE, COARSE + np.arange(240) * 620 // 240]].T
COUNT = len(U)
FREQUENCY = np.sqrt(_RADII).astype(np.float32)
MIRROR = np.where(U % 2, -1, 1).astype(np.float32)  # Multiplying by this mirrors a spectrum.
POSITIONS = ((np.arange(SAMPLES) + 0.5) / SAMPLES - 0.5).astype(np.float32)


def thumbnail(crop: bytes) -> np.ndarray:
    """Decode a crop to RGB, as float32 [SIDE, SIDE, 3]."""
    image = Image.open(BytesIO(crop))
    image.draft("RGB", (SIDE, SIDE))
    return np.asarray(resize(image.convert("RGB"), SIDE), np.float32)


def grey(pixels: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def cosines(positions: np.ndarray, count: int) -> np.ndarray:
    """Evaluate the first `count` cosines, under a Tukey taper, at positions from −0.5 to 0.5."""
    taper = np.sin(np.pi / 2 * np.clip(4 * (0.5 - np.abs(positions)), 0, 1)) ** 2
    waves = np.cos(np.pi * np.multiply.outer(np.arange(count), positions + 0.5))
    return (taper * waves).astype(np.float32)


_BASIS = cosines(POSITIONS, HIGHEST)
_TAPER = np.outer(_BASIS[0], _BASIS[0]).ravel() / _BASIS[0].sum() ** 2
_PLACES = V * HIGHEST + U
_FROM_SAMPLES = np.array(
    [[1 / SAMPLES, 0, POSITIONS[0]], [0, 1 / SAMPLES, POSITIONS[0]], [0, 0, 1]]
)
_TO_PIXELS = np.array([[WINDOW * SIDE, 0, (SIDE - 1) / 2], [0, WINDOW * SIDE, (SIDE - 1) / 2]])
IDENTITY = np.eye(3)


def window(picture: np.ndarray, warp: np.ndarray = IDENTITY) -> np.ndarray:
    """Cut out a thumbnail's centre. The affine `warp` [3, 3] moves the window, in window widths."""
    return cv2.warpAffine(
        picture,
        _TO_PIXELS @ warp @ _FROM_SAMPLES,
        (SAMPLES, SAMPLES),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )


def centred(pixels: np.ndarray) -> np.ndarray:
    """Subtract a grey window's mean, which the taper would otherwise turn into a pattern."""
    return pixels - pixels.ravel() @ _TAPER


def spectrum(windows: np.ndarray) -> np.ndarray:
    """Transform [..., SAMPLES, SAMPLES] to [..., COUNT], scaled by frequency to boost detail."""
    coefficients = (_BASIS @ windows @ _BASIS.T).reshape(*windows.shape[:-2], -1)
    return coefficients.take(_PLACES, axis=-1) * FREQUENCY
