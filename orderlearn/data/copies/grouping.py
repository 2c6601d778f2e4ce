"""Grouping a dataset's images by the picture that they show."""

import re
from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from orderlearn.core.progress import batched, progress
from orderlearn.data.copies.alignment import coarse_spectra
from orderlearn.data.copies.descriptors import DIMENSIONS, features, projection
from orderlearn.data.copies.matching import FINGERPRINT, copies_among, fingerprint
from orderlearn.data.copies.neighbours import neighbours
from orderlearn.data.copies.spectrum import thumbnail, window

SAMPLE = 400  # The descriptors' projection is fitted to this many pictures.
SHORTLIST = 64
BATCH = 64
# Roboflow names each view of a photo `<stem>.rf.<hash>.jpg`. Stems recur across class folders.
ROBOFLOW = re.compile(r"(?:^|[/\\])(?:([^/\\]*)[/\\])?([^/\\]+)\.rf\.[0-9a-f]{32}\.\w+$")


def group_copies(crops: Sequence[bytes], names: Sequence[str]) -> np.ndarray:
    """Return, for each crop, the index of the first crop that shows the same picture.

    Blank crops are not treated as copies of each other.
    """
    groups = DisjointSet(range(len(crops)))
    _merge_matches(groups, crops)
    sources: dict[tuple[str, ...], int] = {}
    for index, name in enumerate(names):
        if match := ROBOFLOW.search(name):
            groups.merge(index, sources.setdefault(match.groups(), index))
    firsts: dict[int, int] = {}
    return np.array([firsts.setdefault(groups[index], index) for index in range(len(crops))], int)


def _merge_matches(groups: DisjointSet, crops: Sequence[bytes]) -> None:
    """Merge the groups of the crops whose pixels show the same picture."""
    if len(crops) < 2:
        return
    known, points = _describe_crops(crops)
    rows = np.flatnonzero(known["signs"].any(axis=1))
    if len(rows) < 2:
        return
    shortlists = zip(rows.tolist(), neighbours(points[rows], SHORTLIST), strict=True)
    for batch in batched(progress(shortlists, "Matching copies", len(rows)), BATCH):
        pictures = [thumbnail(crops[row]) for row, _ in batch]
        grids = coarse_spectra(pictures)
        for (row, nearest), picture, grid in zip(batch, pictures, grids, strict=True):
            root = groups[row]
            others = [other for other in rows[nearest].tolist() if groups[other] != root]
            for place in copies_among(picture, grid, known[others]):
                groups.merge(row, others[place])


def _describe_crops(crops: Sequence[bytes]) -> tuple[np.ndarray, np.ndarray]:
    """Return each crop's fingerprint and descriptor, without holding all the pixels in memory."""
    sample = np.random.default_rng(0).permutation(len(crops))[:SAMPLE]
    directions = projection([thumbnail(crops[row]) for row in sample])
    known = np.empty(len(crops), FINGERPRINT)
    points = np.empty((len(crops), DIMENSIONS), np.float32)
    for row in progress(range(len(crops)), "Looking for copies"):
        pixels = window(thumbnail(crops[row]))
        known[row], points[row] = fingerprint(pixels), features(pixels) @ directions
    return known, points
