"""Turning image files into square crops, optionally aligned on the largest face."""

import hashlib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from PIL import Image

from orderlearn.core.progress import batched
from orderlearn.data.faces.geometry import TEMPLATE, centre_square, fit_similarity, warp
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


def digest(image: Image.Image) -> str:
    """Hash the pixels, so that exact copies get the same digest whatever their metadata."""
    return hashlib.sha256(image.tobytes()).hexdigest()[:32]


def align(files: Iterable[tuple[bytes | OSError, bool]], settings: AlignSettings) -> Iterator[Crop]:
    """Yield a crop for each pair of a `read_file` result and a flag that it is already aligned."""
    for batch in batched(files, BATCH):
        jobs = [(data, settings.faces and not aligned, settings.size) for data, aligned in batch]
        if any(search for _, search, _ in jobs):
            yield from _crop_in_parallel(jobs)
        else:
            yield from (_crop(*job) for job in jobs)


def _crop_in_parallel(jobs: list[tuple[bytes | OSError, bool, int]]) -> list[Crop]:
    from orderlearn.data.faces.networks import single_threaded_torch  # torch is slow to import.

    with single_threaded_torch() as threads, ThreadPoolExecutor(min(threads, MAX_WORKERS)) as pool:
        return list(pool.map(lambda job: _crop(*job), jobs))


def _crop(data: bytes | OSError, search: bool, size: int) -> Crop:
    try:
        if isinstance(data, OSError):
            raise UnreadableImage(cause(data))
        photo = Photo(data, max(PREVIEW_SIDE, size))
        if search:
            return _main_face(photo, size)
        return _as_crop(Status.OK, photo, resize(photo.preview, size))
    except UnreadableImage as error:
        return Crop(Status.UNREADABLE, str(error), "", encode_crop(Image.new("RGB", (size, size))))


def _main_face(photo: Photo, size: int) -> Crop:
    from orderlearn.data.faces.upright import find_upright  # torchvision takes seconds to import.

    photo, faces = find_upright(photo)
    if not faces:
        square = resize(centre_square(photo.preview), size)
        return _as_crop(Status.NO_FACE, photo, square, "no face found")
    image = warp(photo, fit_similarity(TEMPLATE * size, faces[0].points), size)
    notes = [f"the largest of {len(faces)} faces"] if len(faces) > 1 else []
    return _as_crop(Status.OK, photo, image, *notes)


def _as_crop(status: Status, photo: Photo, image: Image.Image, *notes: str) -> Crop:
    if photo.turn:
        notes += (TURN_NOTES[photo.turn],)
    if photo.pages > 1:
        notes += (f"the first of {photo.pages:,} pages or frames",)
    return Crop(status, "; ".join(notes), digest(photo.preview), encode_crop(image))
