"""Aligning a picture with another's spectrum: roughly over a grid of warps, then exactly."""

from functools import cache
from itertools import product

import cv2
import numpy as np

from orderlearn.copies.spectrum import (
    COARSE,
    FREQUENCY,
    POSITIONS,
    WINDOW,
    U,
    V,
    cosines,
    spectrum,
    window,
)

SMALL = 20  # pixels a side, which is enough for the coarse coefficients
ANGLES = np.radians([0, -7, 7, -14, 14])
SCALES = (1, 0.89, 1.12)
SHIFTS = (0, -0.04, 0.04, -0.08, 0.08)
# The first warp is the identity.
WARPS = np.array(
    [
        [[s * np.cos(a), -s * np.sin(a), x], [s * np.sin(a), s * np.cos(a), y], [0, 0, 1]]
        for a, s, x, y in product(ANGLES, SCALES, SHIFTS, SHIFTS)
    ]
)
# Each step of the exact alignment uses this many coefficients, and gives up below this agreement.
STEPS = ((150, 0.0), (250, 0.25), (450, 0.25), (700, 0.3))


def coarse_spectra(pictures: np.ndarray, warps: int = len(WARPS)) -> np.ndarray:
    """The coarse coefficients under each warp, as unit vectors: [N, warps, COARSE]."""
    small = np.array(
        [cv2.resize(p, (SMALL, SMALL), interpolation=cv2.INTER_AREA).ravel() for p in pictures],
        np.float32,
    )
    spectra = (small @ _warped_bases()[: warps * COARSE].T).reshape(len(small), warps, COARSE)
    spectra /= np.sqrt(np.abs(spectra) + 1)  # so that no few coefficients decide
    return spectra / np.sqrt(np.einsum("nwc,nwc->nw", spectra, spectra) + 1e-6)[..., None]


def agreement(picture: np.ndarray, signs: np.ndarray, warp: np.ndarray) -> float:
    """How well a thumbnail agrees with another's `signs` once aligned, from about 0 to 1.

    A sign of 0 is unknown. Starting from `warp`, each step maximises the linearised correlation
    over affine warps, as the ECC algorithm does (Evangelidis and Psarakis, 2008).
    """
    picture = picture.astype(np.float32)
    known = np.flatnonzero(signs)
    for count, least in STEPS:
        used = known[known < count]
        spectra = spectrum(_with_derivatives(window(picture, warp)))[:, used]
        if (so_far := _correlation(spectra[0], signs[used])) <= least:
            return 0.0 * so_far
        sizes = np.abs(spectra[0])
        spectra /= sizes + sizes.mean()
        normal = spectra @ spectra.T
        normal.flat[::8] *= 1.001
        gain, *step = cv2.solve(normal, spectra @ signs[used, None], flags=cv2.DECOMP_CHOLESKY)[1]
        warp = warp + warp[:, :2] @ np.reshape(step, (2, 3)) / max(gain[0], 1.0)
    return _correlation(spectrum(window(picture, warp))[known], signs[known])


def _correlation(coefficients: np.ndarray, signs: np.ndarray) -> float:
    sizes = np.abs(coefficients)
    weights = sizes / (sizes + 0.25 * sizes.mean() + 1e-6)
    return float((np.sign(coefficients) * weights) @ signs / (weights.sum() + 1e-6))


def _with_derivatives(pixels: np.ndarray) -> np.ndarray:
    """The window, and its derivatives by the six numbers of an affine warp."""
    x, y = POSITIONS, POSITIONS[:, None]
    dx, dy = (
        cv2.Sobel(pixels, -1, *order, ksize=1, scale=len(pixels) / 2) for order in ((1, 0), (0, 1))
    )
    return np.array([pixels, dx * x, dx * y, dx, dy * x, dy * y, dy])


@cache
def _warped_bases() -> np.ndarray:
    """Warping the basis instead of the picture makes the whole grid one matrix product."""
    y, x = ((np.indices((SMALL, SMALL)).reshape(2, -1) + 0.5) / SMALL - 0.5) / WINDOW
    u, v = U[:COARSE], V[:COARSE]
    bases = np.empty((len(WARPS), COARSE, SMALL**2), np.float32)
    for basis, warp in zip(bases, WARPS, strict=True):
        places = np.linalg.solve(warp, [x, y, np.ones_like(x)])
        across, down = (cosines(place, u.max() + 1) for place in places[:2])
        taper, waves = across[0] * down[0], across[u] * down[v]
        waves -= np.outer(waves.sum(axis=1), taper / taper.sum())
        basis[:] = waves * FREQUENCY[:COARSE, None]
    return bases.reshape(-1, SMALL**2)
