"""Fingerprints, by which a model recognises its training images without holding them."""

from collections.abc import Sequence

import numpy as np

from orderlearn.core.progress import batched, progress
from orderlearn.data.copies.alignment import coarse_spectra
from orderlearn.data.copies.matching import FINGERPRINT, coarse_signs, copies_among, fingerprint
from orderlearn.data.copies.spectrum import thumbnail, window

BYTES = FINGERPRINT.itemsize
SHORTLIST = 1000
BATCH = 32


def fingerprints(crops: Sequence[bytes]) -> np.ndarray:
    """Return a perceptual hash of each crop, as uint8 [N, BYTES]."""
    records = (fingerprint(window(thumbnail(crop))) for crop in crops)
    return np.fromiter(records, FINGERPRINT).view(np.uint8).reshape(-1, BYTES)


def recognised(crops: Sequence[bytes], known: np.ndarray) -> np.ndarray:
    """Return a mask [N] of the crops that are copies of a picture whose fingerprint is `known`."""
    if not len(known):
        return np.zeros(len(crops), bool)
    records = np.ascontiguousarray(known).view(FINGERPRINT)[:, 0]
    signs, found = coarse_signs(records), []
    for batch in batched(map(thumbnail, progress(crops, "Looking for training images")), BATCH):
        grids = coarse_spectra(batch)
        # The identity warp finds unshifted copies, and the mean over all warps finds the others.
        likenesses = (grids[:, 0] + 2 * grids.mean(axis=1)) @ signs.T
        for picture, grid, likeness in zip(batch, grids, likenesses, strict=True):
            unlikeness = -likeness.reshape(2, -1).max(axis=0)
            nearest = np.argpartition(unlikeness, min(SHORTLIST, len(known) - 1))[:SHORTLIST]
            found.append(next(copies_among(picture, grid, records[nearest]), None) is not None)
    return np.array(found, bool)
