"""Images that a program holds in memory. They are read by the same code as files."""

from io import BytesIO
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from orderlearn.core.errors import UserError
from orderlearn.data.images.depth import to_eight_bits
from orderlearn.data.images.errors import UnreadableImage, explaining_errors

Pixels = Image.Image | np.ndarray | bytes | bytearray | memoryview


class InMemory(NamedTuple):
    """It stands in for the path of an image file."""

    name: str
    pixels: Pixels

    def __str__(self) -> str:
        return self.name

    def read_bytes(self) -> bytes:
        if not isinstance(self.pixels, Image.Image | np.ndarray):
            return bytes(self.pixels)
        image = self.pixels if isinstance(self.pixels, Image.Image) else self._array_as_image()
        try:
            with (
                explaining_errors()
            ):  # Pillow reads an opened file only now, and it may be damaged.
                image, stream = ImageOps.exif_transpose(image), BytesIO()
                if image.mode not in ("L", "RGB", "F") and not image.mode.startswith("I"):
                    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
                image.save(stream, "TIFF", compression="raw")
        except UnreadableImage as error:
            raise OSError(None, str(error)) from None
        return stream.getvalue()

    def _array_as_image(self) -> Image.Image:
        array = np.asarray(self.pixels)
        array = array[..., 0] if array.shape[2:] == (1,) else array
        if array.ndim < 2 or array.shape[2:] not in ((), (3,), (4,)) or not array.size:
            raise UserError(
                f"{self.name} has the shape {array.shape}. An image is (height, width), or "
                "(height, width, channels) with RGB or RGBA last."
            )
        if array.dtype.kind not in "buif":
            raise UserError(f"{self.name} is an array of {array.dtype}, and not of numbers")
        return Image.fromarray(array if array.dtype == np.uint8 else to_eight_bits(1 * array))
