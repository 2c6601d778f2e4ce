"""A picture's spectrum: the DCT of its tapered centre, as perceptual hashes use it.

The signs of the coefficients tell pictures apart. What look-alikes share, such as the bars of a
solar cell, is strong but lies in few coefficients, and a sign counts each coefficient only once.
Saved models hold these signs, so the constants here must not change.
"""

from io import BytesIO

import cv2
import numpy as np
from PIL import Image

from orderlearn.data.images.crops import resize

SIDE = 64  # of a thumbnail, in pixels
WINDOW = 0.8  # the share of the width that is used, so that a cropped copy still covers it
SAMPLES = 48  # across the window
HIGHEST = 30  # frequency, in half cycles across the window
COARSE = 80  # this many of the lowest frequencies survive a rough alignment

# The coefficients that are used, by rising frequency: all the coarse ones, and 240 of the next
# 620, which is too few to draw the picture from. U is horizontal, and V is vertical.
_ALL = sorted((u * u + v * v, v, u) for u in range(HIGHEST) for v in range(HIGHEST))[1:]
_RADII, V, U = np.array(_ALL)[np.r_[:COARSE, COARSE + np.arange(240) * 620 // 240]].T
COUNT = len(U)
FREQUENCY = np.sqrt(_RADII).astype(np.float32)
MIRROR = np.where(U % 2, -1, 1).astype(np.float32)  # multiplies a spectrum into its mirror image's
POSITIONS = ((np.arange(SAMPLES) + 0.5) / SAMPLES - 0.5).astype(np.float32)


def thumbnail(crop: bytes) -> np.ndarray:
    """RGB, float32 [SIDE, SIDE, 3]."""
    image = Image.open(BytesIO(crop))
    image.draft("RGB", (SIDE, SIDE))
    return np.asarray(resize(image.convert("RGB"), SIDE), np.float32)


def grey(pixels: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def cosines(positions: np.ndarray, count: int) -> np.ndarray:
    """The first `count` basis functions under a Tukey taper, at positions from −0.5 to 0.5."""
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
    """A thumbnail's centre. The affine `warp` [3, 3] moves the window, in window widths."""
    return cv2.warpAffine(
        picture,
        _TO_PIXELS @ warp @ _FROM_SAMPLES,
        (SAMPLES, SAMPLES),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )


def centred(pixels: np.ndarray) -> np.ndarray:
    """A grey window less its mean, which the taper would otherwise turn into a pattern."""
    return pixels - pixels.ravel() @ _TAPER


def spectrum(windows: np.ndarray) -> np.ndarray:
    """[..., SAMPLES, SAMPLES] to [..., COUNT], scaled by frequency so that detail counts too."""
    coefficients = (_BASIS @ windows @ _BASIS.T).reshape(*windows.shape[:-2], -1)
    return coefficients.take(_PLACES, axis=-1) * FREQUENCY
