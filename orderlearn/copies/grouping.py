"""Grouping a dataset's images by the picture that they show."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from orderlearn.copies.matching import WARPS, agreement, coarse_spectra
from orderlearn.copies.spectrum import COARSE, MIRROR, spectrum, thumbnail, window

SAME = 0.88
ROBOFLOW = re.compile(r"([^/\\]*[/\\])?([^/\\]+)\.rf\.[0-9a-f]{32}\.\w+$")


def group_copies(crops: Sequence[bytes], names: Sequence[str]) -> np.ndarray:
    """For each crop, the index of the first crop that shows the same picture."""
    groups = DisjointSet(range(len(crops)))
    sources: dict[tuple[str, ...], int] = {}
    for index, name in enumerate(names):
        if match := ROBOFLOW.search(name):
            groups.merge(index, sources.setdefault(match.groups(), index))
    for first, second, score in _pairs(crops):
        if score >= SAME:
            groups.merge(first, second)
    firsts: dict[int, int] = {}
    return np.array([firsts.setdefault(groups[i], i) for i in range(len(crops))], int)


def _pairs(crops: Sequence[bytes]) -> Iterator[tuple[int, int, float]]:
    if len(crops) < 2:
        return
    pictures = np.array([thumbnail(crop) for crop in crops])
    coarse = coarse_spectra(pictures, 1)[:, 0]
    coarse = np.concatenate([coarse, coarse * MIRROR[:COARSE]])
    for start in range(0, len(crops), 64):
        grids = coarse_spectra(pictures[start : start + 64])
        rough = (grids[:, 0] + 2 * grids.mean(axis=1)) @ coarse.T
        for index, (grid, likeness) in enumerate(zip(grids, rough, strict=True), start):
            shortlist = np.argpartition(-likeness, min(300, len(coarse) - 1))[:300]
            shortlist = shortlist[shortlist % len(crops) != index]
            fits = coarse[shortlist] @ grid.T
            for place in np.argsort(-fits.max(axis=1))[:3]:
                mirrored, other = divmod(int(shortlist[place]), len(crops))
                signs = np.sign(spectrum(window(pictures[other])))
                signs = signs * MIRROR if mirrored else signs
                yield index, other, agreement(pictures[index], signs, WARPS[fits[place].argmax()])
