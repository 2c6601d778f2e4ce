"""Read the PNG, PPM and TIFF files of over 8 bits a channel, which Pillow truncates or misreads.

OpenCV and tifffile are imported only when such a file comes up, to keep start-up quick.
"""

from io import BytesIO

import numpy as np
from PIL import Image, ImageOps, TiffImagePlugin
from PIL.ExifTags import Base as Tag

from orderlearn.data.images.depth import to_eight_bits
from orderlearn.data.images.errors import UnreadableImage, check_size

PNG_DEPTH = 24  # The offset of the byte that holds a PNG's bits per sample.
SIGNED = 2  # TIFF's sample format for signed integers.


def is_tiff(data: bytes) -> bool:
    return data.startswith(tuple(TiffImagePlugin.PREFIXES))


def is_deep(image: Image.Image, data: bytes) -> bool:
    """Check whether a file that Pillow has opened must be decoded by this module instead."""
    if image.format == "TIFF":
        tags = image.getexif()
        bits, kind = (np.max(tags.get(tag, 1)) for tag in (Tag.BitsPerSample, Tag.SampleFormat))
        return image.mode != "CMYK" and (bits > 8 or kind == SIGNED)
    if image.mode not in ("RGB", "RGBA"):
        return False
    if image.format == "PPM":  # Deep samples take two bytes each.
        return data.startswith(b"P6") and len(data) > 6 * image.width * image.height + 12
    return image.format == "PNG" and data[PNG_DEPTH] > 8


def read_deep(header: Image.Image, data: bytes) -> Image.Image:
    """Decode a file that `is_deep`, keeping any EXIF orientation that is yet to be applied."""
    if header.format == "TIFF":
        return read_deep_tiff(data)[0]
    header.load()  # A PNG's EXIF data may follow its pixels.
    image = _as_image(_with_opencv(data))
    image.info["exif"] = header.info.get("exif", b"")
    return image


def read_deep_tiff(data: bytes) -> tuple[Image.Image, int]:
    """Return the first page, upright, and the number of pages."""
    import tifffile

    with tifffile.TiffFile(BytesIO(data)) as file:
        page = file.pages.first
        check_size(page.imagewidth, page.imagelength * page.imagedepth)
        if page.photometric > tifffile.PHOTOMETRIC.RGB or page.samplesperpixel > 4:
            raise UnreadableImage("a TIFF that is neither grey nor RGB")
        try:
            # The five axes are plane, depth, row, column and interleaved channel.
            values = np.dstack(list(page.asarray(squeeze=False)[:, 0]))
            orientation = page.tags.valueof(Tag.Orientation, 1)
        except (ValueError, ImportError, NotImplementedError):
            # LZW needs imagecodecs. OpenCV reads it too, but garbles planar and grey-alpha files.
            if page.compression != 1 and (page.shaped[0] > 1 or page.samplesperpixel == 2):
                raise UnreadableImage("this kind of TIFF needs: pip install imagecodecs") from None
            values, orientation = _with_opencv(data), 1
        alpha = any(page.extrasamples)
        image = _as_image(values, alpha, page.photometric == tifffile.PHOTOMETRIC.MINISWHITE)
        image.getexif()[Tag.Orientation] = orientation
        return ImageOps.exif_transpose(image), len(file.pages)


def _with_opencv(data: bytes) -> np.ndarray:
    """Return (height, width, channels) in RGB order. OpenCV follows only a TIFF's orientation."""
    import cv2

    values = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    if values is None:
        raise ValueError("OpenCV cannot decode the image")
    return values[..., None] if values.ndim == 2 else values[..., [2, 1, 0, 3][: values.shape[2]]]


def _as_image(values: np.ndarray, alpha: bool = True, inverted: bool = False) -> Image.Image:
    """Convert to an 8-bit image. A second or fourth channel is transparency only with `alpha`."""
    channels = values.shape[2]
    shown = to_eight_bits(values[..., :3] if channels > 2 else values[..., 0])
    image = Image.fromarray(255 - shown if inverted else shown)
    if alpha and channels in (2, 4):
        image.putalpha(Image.fromarray(to_eight_bits(values[..., -1])))
    return image
