"""Aligning an image to another's spectrum, first over a grid of warps and then iteratively."""

from collections.abc import Sequence
from functools import cache
from itertools import product

import cv2
import numpy as np

from orderlearn.data.copies.spectrum import (
    COARSE,
    COUNT,
    FREQUENCY,
    POSITIONS,
    WINDOW,
    U,
    V,
    centred,
    cosines,
    grey,
    spectrum,
    window,
)

SMALL = 20  # This many pixels a side are enough for the coarse coefficients.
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
# Each refinement step uses this many coefficients, and gives up below this agreement.
STEPS = ((110, 0.2), (170, 0.45), (COUNT, 0.5), (COUNT, 0.65))


def coarse_spectra(pictures: Sequence[np.ndarray]) -> np.ndarray:
    """Return each thumbnail's coarse spectrum under each warp: unit vectors [N, warps, COARSE]."""
    small = [cv2.resize(grey(p), (SMALL, SMALL), interpolation=cv2.INTER_AREA) for p in pictures]
    spectra = np.reshape(small, (len(small), -1)) @ _warped_bases().T
    spectra = spectra.reshape(len(small), len(WARPS), COARSE)
    spectra /= np.sqrt(np.abs(spectra) + 1)  # This keeps a few large coefficients from dominating.
    return spectra / np.sqrt(np.einsum("nwc,nwc->nw", spectra, spectra) + 1e-6)[..., None]


def aligned(picture: np.ndarray, signs: np.ndarray, warp: np.ndarray) -> tuple[float, np.ndarray]:
    """Align a grey thumbnail to another's `signs`. Return their agreement (up to 1) and the warp.

    Starting from `warp`, each step maximises the linearised correlation over affine warps, as in
    enhanced correlation coefficient (ECC) alignment.
    """
    for count, least in STEPS:
        spectra = spectrum(_with_derivatives(centred(window(picture, warp))))[:, :count]
        if (so_far := float(correlation(spectra[0], signs[:count]))) < least:
            return so_far, warp
        sizes = np.abs(spectra[0])
        spectra /= sizes + 2 * np.partition(sizes, count // 2)[count // 2] + 1e-3
        normal = spectra @ spectra.T
        normal.flat[::8] *= 1.001  # Damp the diagonal, as stripes make the matrix singular.
        step = cv2.solve(normal, spectra @ signs[:count, None], flags=cv2.DECOMP_CHOLESKY)[1]
        warp = warp + warp[:, :2] @ step[1:].reshape(2, 3) / max(step[0, 0], 1.0)
    return float(correlation(spectrum(centred(window(picture, warp))), signs)), warp


def correlation(coefficients: np.ndarray, signs: np.ndarray) -> np.ndarray:
    """Return the weighted agreement with each row of `signs`. Small coefficients weigh little."""
    sizes = np.abs(coefficients)
    weights = sizes / (sizes + 0.25 * sizes.mean() + 1e-6)
    return signs @ (np.sign(coefficients) * weights) / (weights.sum() + 1e-6)


def _with_derivatives(pixels: np.ndarray) -> np.ndarray:
    """Stack the window with its derivatives by the six parameters of an affine warp."""
    x, y = POSITIONS, POSITIONS[:, None]
    dx, dy = (
        cv2.Sobel(pixels, -1, *order, ksize=1, scale=len(pixels) / 2) for order in ((1, 0), (0, 1))
    )
    return np.array([pixels, dx * x, dx * y, dx, dy * x, dy * y, dy])


@cache
def _warped_bases() -> np.ndarray:
    """Warp the DCT basis instead of the image, so that all warps take one matrix product."""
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
