"""Fingerprints, by which a model recognises its training images without holding them."""

from collections.abc import Sequence

import numpy as np

from orderlearn.copies.matching import WARPS, agreement, coarse_spectra
from orderlearn.copies.spectrum import COARSE, MIRROR, spectrum, thumbnail, window
from orderlearn.core.progress import batched

# The coefficients whose signs are stored. Of the finer ones, too few are kept to draw a picture.
STORED = np.r_[:COARSE, COARSE + np.arange(240) * 620 // 240]
BYTES = len(STORED) // 8
SHORTLIST, ALIGNED = 1000, 4
SAME = 0.88


def fingerprints(crops: Sequence[bytes]) -> np.ndarray:
    """A perceptual hash of each crop: uint8 [N, BYTES]."""
    bits = [np.packbits(spectrum(window(thumbnail(crop)))[STORED] > 0.01) for crop in crops]
    return np.array(bits, np.uint8).reshape(-1, BYTES)


def recognised(crops: Sequence[bytes], known: np.ndarray) -> np.ndarray:
    """Which crops show a picture whose fingerprint is among `known`: bool [N]."""
    return _scores(crops, known) >= SAME


def _scores(crops: Sequence[bytes], known: np.ndarray) -> np.ndarray:
    if not len(known):
        return np.zeros(len(crops))
    coarse = np.unpackbits(known, axis=1, count=COARSE).astype(np.float32) * 2 - 1
    coarse = np.concatenate([coarse, coarse * MIRROR[:COARSE]])
    scores = []
    for batch in batched(map(thumbnail, crops), 64):
        grids = coarse_spectra(np.array(batch))
        rough = (grids[:, 0] + 2 * grids.mean(axis=1)) @ coarse.T
        for picture, grid, likeness in zip(batch, grids, rough, strict=True):
            shortlist = np.argpartition(-likeness, min(SHORTLIST, len(coarse) - 1))[:SHORTLIST]
            fits = coarse[shortlist] @ grid.T
            best = 0.0
            for place in np.argsort(-fits.max(axis=1))[:ALIGNED]:
                mirrored, row = divmod(shortlist[place], len(known))
                signs = np.zeros_like(MIRROR)
                signs[STORED] = np.unpackbits(known[row]) * 2.0 - 1
                signs = signs * MIRROR if mirrored else signs
                best = max(best, agreement(picture, signs, WARPS[fits[place].argmax()]))
            scores.append(best)
    return np.array(scores)
