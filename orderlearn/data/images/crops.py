"""The stored form of a crop."""

from io import BytesIO

from PIL import Image


def encode_crop(crop: Image.Image) -> bytes:
    """A tenth of the raw size. Training and prediction both pass through it, so they agree."""
    stream = BytesIO()
    crop.save(stream, "JPEG", quality=95, subsampling=0)
    return stream.getvalue()


def decode_crop(data: bytes, size: int) -> Image.Image:
    return resize(Image.open(BytesIO(data)), size)


def resize(image: Image.Image, size: int) -> Image.Image:
    return image.resize((size, size), Image.Resampling.BICUBIC)
