"""The faces in a photo, searched from large to small."""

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
SMALLEST_FACE = 20  # pixels
DETAIL = 32  # a pass shrinks the photo until its smallest face has this many pixels
CONFIDENT = 0.96  # set upright, clear faces score over 0.98; any lower admits spotted fruit
# Where the landmarks lie in the window that O-Net scores highest and reads best.
ONET_TEMPLATE = (TEMPLATE * 200 + (-3 + 18j)) / 190 * 48
MIRRORED = [1, 0, 2, 4, 3]


class Face(NamedTuple):
    points: np.ndarray  # five landmarks as x + iy, in pixels of the full photo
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
    """The confident faces of the first pass that has any, largest first."""
    for smallest, largest in list(_passes(photo.size))[passes]:
        seen = (_second_look(photo, face) for face in _search(photo, smallest, largest))
        if confident := [face for face in seen if face.score >= CONFIDENT]:
            # A further look makes the landmarks depend less on where the first window lay.
            return [_second_look(photo, face) for face in _distinct(confident)]
    return []


def smallest_face(size: tuple[int, int], step: int) -> float:
    """The side in pixels of the smallest face that pass number `step` looks for."""
    return max(PASSES[step] * math.sqrt(math.prod(size)), SMALLEST_FACE)


def _passes(size: tuple[int, int]) -> Iterator[tuple[float, float]]:
    largest = 1.5 * min(size)  # a tight crop shows less than the whole face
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


def _second_look(photo: Photo, face: Face) -> Face:
    """Ask O-Net again with the face upright, and mirrored too: the mean is steadier."""
    to_photo = fit_similarity(ONET_TEMPLATE, face.points)
    patch = warp(photo, to_photo, 48)
    _, landmarks, scores = network("onet")([patch, ImageOps.mirror(patch)])
    direct, mirrored = as_points(landmarks).numpy()
    points = (direct + 1 - mirrored[MIRRORED].conj()) / 2
    return Face(to_photo(points.astype(complex) * 48), float(scores.mean()))


def score_upside_down(photo: Photo, face: Face) -> float:
    """O-Net's score for the face's window when it is turned by 180 degrees."""
    patch = warp(photo, fit_similarity(ONET_TEMPLATE, face.points), 48)
    return float(network("onet")([patch.rotate(180)])[-1])


def _distinct(faces: list[Face]) -> list[Face]:
    """Largest first, without those that lie within a larger one: they are it, or its parts."""
    kept: list[Face] = []
    for face in sorted(faces, key=lambda face: -face.side):
        centre = face.points.mean()
        if all(abs(centre - other.points.mean()) > other.side / 2 for other in kept):
            kept.append(face)
    return kept
