"""Any image file as upright RGB."""

import math
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

MAX_PIXELS = 300_000_000
TOO_LARGE = f"more than the limit of {MAX_PIXELS:,} pixels"

register_heif_opener()
# Pillow's own limit would refuse a 200-megapixel phone photo.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


class UnreadableImage(Exception):
    """The message is short, and the same on every run."""


def decode(data: bytes, side: int | None = None) -> Image.Image:
    """With `side`, a JPEG may come at 1/2, 1/4 or 1/8 scale, while both sides stay that long."""
    with _reading(data) as image:
        if side is not None:
            image.draft(None, (side, side))
        image.load()
        with suppress(SyntaxError, TypeError, ValueError, struct.error):  # bad EXIF, good pixels
            ImageOps.exif_transpose(image, in_place=True)
        return _as_rgb(image)


class Photo:
    """A file that is decoded only as finely as its users ask."""

    def __init__(self, data: bytes, side: int) -> None:
        self._data = data
        self.preview = self._finest = decode(data, side)
        with _reading(data) as header:
            short, long = sorted(header.size)
        upright = self.preview.width < self.preview.height
        self.size = (short, long) if upright else (long, short)

    def at(self, scale: float) -> Image.Image:
        """The picture at `scale` times its full size or finer; at best, its full size."""
        side = math.ceil(min(scale, 1) * min(self.size))
        if min(self._finest.size) < side:
            self._finest = decode(self._data, side)
        return self._finest


@contextmanager
def _reading(data: bytes) -> Iterator[Image.Image]:
    if not data:
        raise UnreadableImage("empty file")
    try:
        image = Image.open(BytesIO(data))
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        yield image
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise UnreadableImage(TOO_LARGE) from None
    except UnidentifiedImageError:
        raise UnreadableImage("not an image in a known format") from None
    except MemoryError:
        raise
    except Exception as error:  # each decoder has its own kinds of error for a damaged file
        raise UnreadableImage("truncated or damaged image") from error


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I") or image.mode == "F":
        image = _as_eight_bits(image)
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    return image.convert("RGB")


def _as_eight_bits(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips at 255, which turns a 16-bit scan white."""
    values = np.nan_to_num(np.asarray(image, np.float32))
    white = 65535.0
    if not image.mode.startswith("I;16"):
        # 32-bit modes do not say what white is.
        peak = float(values.max())
        white = next((level for level in (1, 255, 65535) if peak <= level), peak)
    return Image.fromarray((values * (255 / white)).clip(0, 255).round().astype(np.uint8))
