"""Five landmarks, and the similarity warp that puts them where UTKFace has them.

A point is the complex number x + iy, with the corner of the picture at 0, so the centre of the
first pixel is 0.5 + 0.5i. A similarity is then a product and a sum.
"""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image

from orderlearn.data.images.decode import Photo

# Eyes, nose and mouth corners, from the viewer's left, in a crop of side 1.
TEMPLATE = np.array([59 + 58j, 137 + 58j, 98 + 104j, 63 + 137j, 133 + 137j]) / 200


class Similarity(NamedTuple):
    factor: complex  # Its modulus is the scale, and its argument is the rotation.
    shift: complex

    def __call__(self, points: np.ndarray) -> np.ndarray:
        return self.factor * points + self.shift


def fit_similarity(source: np.ndarray, target: np.ndarray) -> Similarity:
    """Fit the scale, rotation and shift that map `source` to `target`, by least squares."""
    centred = source - source.mean()
    factor = np.vdot(centred, target - target.mean()) / np.vdot(centred, centred)
    return Similarity(complex(factor), complex(target.mean() - factor * source.mean()))


def warp(photo: Photo, to_photo: Similarity, size: int) -> Image.Image:
    """Return the square whose point p shows the photo at `to_photo(p)`, with edge padding."""
    scale = min(1, 1 / abs(to_photo.factor))
    corners = to_photo(np.array([0, 1, 1j, 1 + 1j]) * size) * scale
    margin = 3  # The bicubic kernel reaches this far.
    left, top = (math.floor(axis.min()) - margin for axis in (corners.real, corners.imag))
    right, bottom = (math.ceil(axis.max()) + margin for axis in (corners.real, corners.imag))
    # An affine transform alone would alias, so a filter does the shrinking first.
    region = _region(photo, scale, (left, top, right, bottom))
    step, start = to_photo.factor * scale, to_photo.shift * scale - complex(left, top)
    matrix = (step.real, -step.imag, start.real, step.imag, step.real, start.imag)
    return region.transform((size, size), Image.Transform.AFFINE, matrix, Image.Resampling.BICUBIC)


def _region(photo: Photo, scale: float, box: tuple[int, int, int, int]) -> Image.Image:
    """Cut `box` out of the photo as resized by `scale`, without resizing the whole photo."""
    picture = photo.at(scale)
    extent = np.array(photo.size) * scale
    limit = np.maximum(extent.astype(int), 1)
    low = np.clip(box[:2], 0, limit - 1)
    high = np.clip(box[2:], low + 1, limit)
    source = np.minimum(np.array([low, high]) / extent, 1) * picture.size
    size, area = tuple(high - low), tuple(source.flat)
    inside = picture.resize(size, Image.Resampling.BICUBIC, area, reducing_gap=2)
    columns, rows = (np.arange(box[axis], box[axis + 2]) - low[axis] for axis in (0, 1))
    pixels = np.asarray(inside).take(rows, 0, mode="clip").take(columns, 1, mode="clip")
    return Image.fromarray(pixels)


def bounding_box(photo: Photo, points: np.ndarray) -> tuple[int, ...]:
    """Return the left, top, right and bottom of a face, in the photo as it was before any turn."""
    to_photo = fit_similarity(TEMPLATE, points)
    size = np.array(photo.size[::-1] if photo.turn % 180 else photo.size)
    offset = (to_photo(np.array(0.5 + 0.5j)) - complex(*photo.size) / 2) / 1j ** (photo.turn // 90)
    centre, half = size / 2 + [offset.real, offset.imag], abs(to_photo.factor) / 2
    return tuple(
        np.clip([centre - half, centre + half], 0, size).round().astype(int).ravel().tolist()
    )


def centre_square(image: Image.Image) -> Image.Image:
    side = min(image.size)
    left, top = (image.width - side) // 2, (image.height - side) // 2
    # `crop` would apply Pillow's global pixel limit, which a large photo exceeds.
    square = Image.new(image.mode, (side, side))
    square.paste(image, (-left, -top))
    square.info = image.info
    return square
