"""Detecting the faces in a photo, in passes from large faces to small ones."""

import cmath
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from orderlearn.data.faces.cascade import as_points, cascade
from orderlearn.data.faces.geometry import TEMPLATE, fit_similarity, warp
from orderlearn.data.faces.networks import network
from orderlearn.data.images.decode import Photo

# The smallest face of each pass, as a share of the side of a square with the photo's area.
PASSES = (1 / 6, 1 / 24, 1 / 96)
SMALLEST_FACE = 20  # In pixels.
DETAIL = 32  # A pass shrinks the photo until its smallest face has this many pixels.
CONFIDENT = 0.96  # Clear upright faces score over 0.98. A lower threshold accepts spotted fruit.
# O-Net is most confident and accurate when the landmarks lie here in its window.
ONET_TEMPLATE = (TEMPLATE * 200 + (-3 + 18j)) / 190 * 48
MIRRORED = [1, 0, 2, 4, 3]


class Face(NamedTuple):
    points: np.ndarray  # Five landmarks as x + iy, in pixels of the full photo.
    score: float

    @property
    def side(self) -> float:
        """The side of its aligned crop, in pixels of the photo."""
        return abs(fit_similarity(TEMPLATE, self.points).factor)

    @property
    def tilt(self) -> float:
        """Its angle from upright, in degrees from 0 to 180."""
        return abs(math.degrees(cmath.phase(fit_similarity(TEMPLATE, self.points).factor)))


def detect(photo: Photo, passes: slice = slice(None)) -> list[Face]:
    """Return the confident faces of the first pass that finds any, largest first."""
    for smallest, largest in list(_passes(photo.size))[passes]:
        seen = (_refine(photo, face) for face in _search(photo, smallest, largest))
        if confident := [face for face in seen if face.score >= CONFIDENT]:
            # Refining again makes the landmarks depend less on where the first window lay.
            return [_refine(photo, face) for face in _distinct(confident)]
    return []


def detect_smaller(photo: Photo, known: list[Face]) -> list[Face]:
    """Return the faces that the finer passes find beside these, largest first."""
    passes = (slice(step, step + 1) for step in range(len(PASSES)))
    others = _distinct([face for own in passes for face in detect(photo, own)])
    return [face for face in others if all(_is_apart(face, other) for other in known)]


def smallest_face(size: tuple[int, int], step: int) -> float:
    """Return the side, in pixels, of the smallest face that pass number `step` looks for."""
    return max(PASSES[step] * math.sqrt(math.prod(size)), SMALLEST_FACE)


def _passes(size: tuple[int, int]) -> Iterator[tuple[float, float]]:
    largest = 1.5 * min(size)  # A tight crop shows less than the whole face.
    for step in range(len(PASSES)):
        smallest = smallest_face(size, step)
        if smallest < largest:
            yield smallest, largest
            largest = smallest


def _search(photo: Photo, smallest: float, largest: float) -> list[Face]:
    scale = min(1, DETAIL / smallest)
    width, height = (max(1, round(side * scale)) for side in photo.size)
    picture = photo.at(scale).resize((width, height), Image.Resampling.HAMMING, reducing_gap=2)
    points, scores = cascade(picture, smallest * scale, largest * scale)
    return [Face(*face) for face in zip(points.numpy() / scale, scores.tolist(), strict=True)]


def _refine(photo: Photo, face: Face) -> Face:
    """Run O-Net again on the aligned face and its mirror image, and average the two results."""
    to_photo = fit_similarity(ONET_TEMPLATE, face.points)
    patch = warp(photo, to_photo, 48)
    _, landmarks, scores = network("onet")([patch, ImageOps.mirror(patch)])
    direct, mirrored = as_points(landmarks).numpy()
    points = (direct + 1 - mirrored[MIRRORED].conj()) / 2
    return Face(to_photo(points.astype(complex) * 48), float(scores.mean()))


def score_upside_down(photo: Photo, face: Face) -> float:
    """Return O-Net's score for the face's window when it is rotated by 180 degrees."""
    patch = warp(photo, fit_similarity(ONET_TEMPLATE, face.points), 48)
    return float(network("onet")([patch.rotate(180)])[-1])


def _distinct(faces: list[Face]) -> list[Face]:
    """Sort the faces, largest first, and drop those inside a larger one as repeated detections."""
    kept: list[Face] = []
    for face in sorted(faces, key=lambda face: -face.side):
        if all(_is_apart(face, other) for other in kept):
            kept.append(face)
    return kept


def _is_apart(face: Face, other: Face) -> bool:
    return abs(face.points.mean() - other.points.mean()) > other.side / 2
