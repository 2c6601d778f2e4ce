"""Read the deep PNG, TIFF and PPM files that Pillow cuts to their high byte or cannot open."""

from io import BytesIO

import numpy as np
from PIL import Image, TiffImagePlugin
from PIL.ExifTags import Base as Tag

from orderlearn.images.depth import to_eight_bits
from orderlearn.images.errors import check_size

PNG_DEPTH = 24  # The offset of the byte that holds a PNG's bits per sample.
SIGNED = 2  # TIFF's sample format for signed integers.


def pillow_misreads(image: Image.Image, data: bytes) -> bool:
    """Whether Pillow would drop the low byte of 16-bit colour, or the sign of 8-bit grey."""
    if image.format == "TIFF" and image.mode == "L":
        return np.max(image.getexif().get(Tag.SampleFormat, 1)) == SIGNED
    if image.mode not in ("RGB", "RGBA"):
        return False
    if image.format == "TIFF":
        return np.max(image.getexif().get(Tag.BitsPerSample, 8)) > 8
    if image.format == "PPM":
        return data.startswith(b"P6") and len(data) > 6 * image.width * image.height + 12
    return image.format == "PNG" and data[PNG_DEPTH] > 8


def is_tiff(data: bytes) -> bool:
    return data.startswith(tuple(TiffImagePlugin.PREFIXES))


def read_deep_tiff(data: bytes) -> tuple[Image.Image, int]:
    """Return the first page of a TIFF that Pillow cannot open, and the number of pages."""
    stream = BytesIO(data)
    tags = TiffImagePlugin.ImageFileDirectory_v2(data[: 16 if data[2] == 43 else 8])  # 43: BigTIFF
    pages: set[int] = set()
    while tags.next and tags.next not in pages and tags.next < len(data):
        pages.add(stream.seek(tags.next))
        tags.load(stream)
        if len(pages) == 1:
            check_size(tags[Tag.ImageWidth], tags[Tag.ImageLength])
    if not pages:
        raise ValueError("The TIFF has no page")
    return read_deep(data), len(pages)


def read_deep(data: bytes) -> Image.Image:
    """Decode with OpenCV, which follows a TIFF's orientation but not a PNG's."""
    import cv2  # It is slow to import, and few images need it.

    values = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    if values is None:
        raise ValueError("OpenCV cannot decode the image")
    if values.ndim == 2:
        return Image.fromarray(to_eight_bits(values))
    image = Image.fromarray(to_eight_bits(values[..., 2::-1]))
    if values.shape[2] == 4:
        image.putalpha(Image.fromarray(to_eight_bits(values[..., 3])))
    return image
