"""Turning image files into square crops, optionally aligned on the largest face."""

import hashlib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from PIL import Image

from orderlearn.core.progress import batched
from orderlearn.data.faces.geometry import (
    TEMPLATE,
    bounding_box,
    centre_square,
    fit_similarity,
    warp,
)
from orderlearn.data.faces.settings import AlignSettings
from orderlearn.data.images.crops import encode_crop, resize
from orderlearn.data.images.decode import Photo
from orderlearn.data.images.errors import UnreadableImage
from orderlearn.data.images.files import cause
from orderlearn.data.images.status import Status

BATCH = 32
MAX_WORKERS = 8  # Each worker holds a decoded photo in memory.
PREVIEW_SIDE = 720  # A 12-megapixel JPEG is first decoded at a quarter of its size.
TURN_NOTES = {
    90: "turned 90 degrees clockwise",
    180: "turned 180 degrees",
    270: "turned 90 degrees anticlockwise",
}


class Crop(NamedTuple):
    status: Status
    reason: str
    digest: str
    bytes: bytes
    box: tuple[int, ...] = ()  # The left, top, right and bottom of its face, in the photo's pixels.
    others: tuple["Crop", ...] = ()  # The smaller faces, if all were asked for.


def digest(image: Image.Image) -> str:
    """Hash the pixels, so that exact copies get the same digest whatever their metadata."""
    return hashlib.sha256(image.tobytes()).hexdigest()[:32]


def align(
    files: Iterable[tuple[bytes | OSError, bool]], settings: AlignSettings, all_faces: bool = False
) -> Iterator[Crop]:
    """Yield a crop for each pair of a `read_file` result and a flag that it is already aligned."""
    crop = partial(_crop, size=settings.size, all_faces=all_faces)
    for batch in batched(files, BATCH):
        contents = [data for data, _ in batch]
        searches = [settings.faces and not aligned for _, aligned in batch]
        if not any(searches):
            yield from map(crop, contents, searches)
            continue
        from orderlearn.data.faces.networks import single_threaded_torch  # torch is slow to import.

        with single_threaded_torch() as count, ThreadPoolExecutor(min(count, MAX_WORKERS)) as pool:
            crops = list(pool.map(crop, contents, searches))
        yield from crops


def _crop(data: bytes | OSError, search: bool, size: int, all_faces: bool) -> Crop:
    try:
        if isinstance(data, OSError):
            raise UnreadableImage(cause(data))
        photo = Photo(data, max(PREVIEW_SIDE, size))
        if search:
            return _faces(photo, size, all_faces)
        return _as_crop(Status.OK, photo, resize(photo.preview, size))
    except UnreadableImage as error:
        return Crop(Status.UNREADABLE, str(error), "", encode_crop(Image.new("RGB", (size, size))))


def _faces(photo: Photo, size: int, all_faces: bool) -> Crop:
    from orderlearn.data.faces.detect import Face, detect_smaller  # torch is slow to import.
    from orderlearn.data.faces.upright import find_upright

    def crop_of(face: Face, *notes: str) -> Crop:
        image = warp(photo, fit_similarity(TEMPLATE * size, face.points), size)
        return _as_crop(Status.OK, photo, image, *notes)._replace(
            box=bounding_box(photo, face.points)
        )

    photo, faces = find_upright(photo)
    if not faces:
        square = resize(centre_square(photo.preview), size)
        return _as_crop(Status.NO_FACE, photo, square, "no face found")
    if all_faces:
        first, *others = map(crop_of, faces + detect_smaller(photo, faces))
        return first._replace(others=tuple(others))
    return crop_of(faces[0], *([f"the largest of {len(faces)} faces"] if faces[1:] else []))


def _as_crop(status: Status, photo: Photo, image: Image.Image, *notes: str) -> Crop:
    if photo.turn:
        notes += (TURN_NOTES[photo.turn],)
    if photo.pages > 1:
        notes += (f"the first of {photo.pages:,} pages or frames",)
    return Crop(status, "; ".join(notes), digest(photo.preview), encode_crop(image))
