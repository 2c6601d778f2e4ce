"""From image files to square crops."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from PIL import Image

from orderlearn.faces.settings import AlignSettings
from orderlearn.images.crops import encode_crop, resize
from orderlearn.images.decode import UnreadableImage, decode
from orderlearn.images.status import Status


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
    for data, _ in files:
        try:
            image = decode(data)
        except UnreadableImage as error:
            blank = Image.new("RGB", (settings.size, settings.size))
            yield Crop(Status.UNREADABLE, str(error), "", encode_crop(blank))
        else:
            yield Crop(Status.OK, "", digest(image), encode_crop(resize(image, settings.size)))
