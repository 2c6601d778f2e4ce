"""Any image file as upright RGB."""

from io import BytesIO

from PIL import Image, ImageOps


class UnreadableImage(Exception):
    pass


def decode(data: bytes) -> Image.Image:
    try:
        return ImageOps.exif_transpose(Image.open(BytesIO(data))).convert("RGB")
    except OSError as error:
        raise UnreadableImage(str(error)) from None
