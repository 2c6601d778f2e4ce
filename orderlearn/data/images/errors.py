"""Errors for images that cannot be read, and the limit on an image's size."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image

MAX_PIXELS = 300_000_000
_PILLOW_SETTINGS = threading.RLock()


class UnreadableImage(Exception):
    """The message is shown to the user. It is short, and the same on every run."""


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Image.DecompressionBombError


@contextmanager
def pixel_limit() -> Iterator[None]:
    """Make Pillow apply `MAX_PIXELS` inside the block, and then restore the program's settings.

    Pillow's default would refuse a 200-megapixel photo, and a global is its only way to set one.
    """
    with _PILLOW_SETTINGS, warnings.catch_warnings():
        warnings.simplefilter("error", Image.DecompressionBombWarning)
        before, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, MAX_PIXELS
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS = before


@contextmanager
def explaining_errors() -> Iterator[None]:
    """Turn whatever a decoder raises into an `UnreadableImage`."""
    try:
        yield
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise UnreadableImage(f"more than the limit of {MAX_PIXELS:,} pixels") from None
    except Image.UnidentifiedImageError:
        raise UnreadableImage("not an image in a known format") from None
    except (MemoryError, ImportError, UnreadableImage):
        raise
    except Exception as error:  # Each decoder has its own kinds of error for a damaged file.
        raise UnreadableImage("truncated or damaged image") from error
