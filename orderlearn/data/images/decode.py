"""Decode any image file to 8-bit RGB, turned as its EXIF data says."""

import copy
import math
import struct
from contextlib import nullcontext, suppress
from io import BytesIO

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from orderlearn.data.images.deep_files import is_deep, is_tiff, read_deep, read_deep_tiff
from orderlearn.data.images.depth import to_eight_bits
from orderlearn.data.images.errors import UnreadableImage, explaining_errors, pixel_limit
from orderlearn.data.images.files import is_dicom
from orderlearn.data.images.transparency import flatten

# The further images in a phone's JPEG are previews and gain maps, and those in a PSD are layers.
WITHOUT_PAGES = ("MPO", "PSD")

register_heif_opener()


class Photo:
    """An image file that is decoded only at the resolution that callers need.

    `preview` is the first page. A JPEG's may be at 1/2, 1/4 or 1/8 scale, as long as both of its
    sides are at least `side` pixels. `size` is the full size.
    """

    def __init__(self, data: bytes, side: int | None = None) -> None:
        self._data = data
        self.preview, self.size, self.pages = _read(data, side)
        self._finest = self.preview
        self.turn = 0  # Degrees clockwise.

    def at(self, scale: float) -> Image.Image:
        """Return the picture at `scale` times its full size or larger, up to its full size."""
        side = math.ceil(min(scale, 1) * min(self.size))
        if min(self._finest.size) < side:
            self._finest = _rotated(decode(self._data, side), self.turn)
        return self._finest

    def turned(self, degrees: int) -> "Photo":
        """Return the photo rotated clockwise by a multiple of 90 degrees."""
        other = copy.copy(self)
        other.turn = (self.turn + degrees) % 360
        other.preview = other._finest = _rotated(self.preview, degrees)
        other.size = self.size[::-1] if degrees % 180 else self.size
        return other


def decode(data: bytes, side: int | None = None) -> Image.Image:
    return Photo(data, side).preview


def _rotated(image: Image.Image, degrees: int) -> Image.Image:
    return image.rotate(-degrees, expand=True) if degrees else image


def _read(data: bytes, side: int | None) -> tuple[Image.Image, tuple[int, int], int]:
    """Return the first page, its full size and the number of pages."""
    if not data:
        raise UnreadableImage("empty file")
    with explaining_errors():
        if is_dicom(data):
            from orderlearn.data.images.dicom import read_dicom  # pydicom is slow to import.

            image, pages = read_dicom(data)
        else:
            try:
                return _read_with_pillow(data, side)
            except UnidentifiedImageError:
                if not is_tiff(data):
                    raise
                image, pages = read_deep_tiff(data)
        return _as_rgb(image), image.size, pages


def _read_with_pillow(data: bytes, side: int | None) -> tuple[Image.Image, tuple[int, int], int]:
    with pixel_limit():
        image: Image.Image = Image.open(BytesIO(data))
        several = getattr(image, "is_animated", False) and image.format not in WITHOUT_PAGES
        pages = _count_pages(data) if several else 1
    short, long = sorted(image.size)
    if side is not None:
        image.draft(None, (side, side))
    if is_deep(image, data):
        image = read_deep(image, data)
    # Pillow checks a TIFF's size again as it loads. Other formats load without the lock.
    with pixel_limit() if image.format == "TIFF" else nullcontext():
        image.load()
    with suppress(SyntaxError, TypeError, ValueError, struct.error):  # Ignore damaged EXIF data.
        ImageOps.exif_transpose(image, in_place=True)
    return _as_rgb(image), (short, long) if image.width < image.height else (long, short), pages


def _count_pages(data: bytes) -> int:
    """Count the pages in a second Image, so that a damaged later page does not lose the first."""
    image = Image.open(BytesIO(data))
    try:
        count = getattr(image, "n_frames", 1)
        if image.format == "TIFF":
            for page in range(1, count):
                image.seek(page)
                count -= image.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1  # A thumbnail.
    except Exception:
        return 2
    return count


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I") or image.mode == "F":
        # Pillow's own conversion clips at 255, which turns a 16-bit scan white.
        image = Image.fromarray(to_eight_bits(np.asarray(image)))
    return flatten(image) if image.has_transparency_data else image.convert("RGB")
