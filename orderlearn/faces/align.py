"""From image files to square crops."""

import hashlib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from PIL import Image

from orderlearn.core.progress import batched
from orderlearn.faces.geometry import TEMPLATE, centre_square, fit_similarity, warp
from orderlearn.faces.settings import AlignSettings
from orderlearn.images.crops import encode_crop, resize
from orderlearn.images.decode import Photo, UnreadableImage
from orderlearn.images.status import Status

BATCH = 32
MOST_WORKERS = 8  # each holds a decoded photo
PREVIEW_SIDE = 720  # a 12-megapixel JPEG is first decoded at a quarter of its size


class Crop(NamedTuple):
    status: Status
    reason: str
    digest: str
    bytes: bytes


def digest(image: Image.Image) -> str:
    """Equal for copies of one picture, whatever their metadata."""
    return hashlib.sha256(image.tobytes()).hexdigest()[:32]


def align(files: Iterable[tuple[bytes, bool]], settings: AlignSettings) -> Iterator[Crop]:
    """One crop per (file's bytes, whether it is aligned already), in order."""
    for batch in batched(files, BATCH):
        jobs = [(data, settings.faces and not aligned, settings.size) for data, aligned in batch]
        if any(search for _, search, _ in jobs):
            yield from _crop_in_parallel(jobs)
        else:
            yield from (_crop(*job) for job in jobs)


def _crop_in_parallel(jobs: list[tuple[bytes, bool, int]]) -> list[Crop]:
    from orderlearn.faces.networks import one_thread_each  # torch takes seconds to import

    with one_thread_each() as threads, ThreadPoolExecutor(min(threads, MOST_WORKERS)) as pool:
        return list(pool.map(lambda job: _crop(*job), jobs))


def _crop(data: bytes, search: bool, size: int) -> Crop:
    try:
        photo = Photo(data, max(PREVIEW_SIDE, size))
        if search:
            status, reason, image = _main_face(photo, size)
        else:
            status, reason, image = Status.OK, "", resize(photo.preview, size)
    except UnreadableImage as error:
        return Crop(Status.UNREADABLE, str(error), "", encode_crop(Image.new("RGB", (size, size))))
    return Crop(status, reason, digest(photo.preview), encode_crop(image))


def _main_face(photo: Photo, size: int) -> tuple[Status, str, Image.Image]:
    from orderlearn.faces.detect import detect  # so does torchvision

    faces = detect(photo)
    if not faces:
        return Status.NO_FACE, "no face found", resize(centre_square(photo.preview), size)
    reason = f"the largest of {len(faces)} faces" if len(faces) > 1 else ""
    return Status.OK, reason, warp(photo, fit_similarity(TEMPLATE * size, faces[0].points), size)
