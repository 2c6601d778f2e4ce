"""Encoding crops as JPEG, and decoding them."""

from io import BytesIO

from PIL import Image

QUALITY = 95


def encode_crop(crop: Image.Image) -> bytes:
    """Compress a crop to a tenth of its size. Prediction does this too, to match training."""
    stream = BytesIO()
    crop.save(stream, "JPEG", quality=QUALITY, subsampling=0)
    return stream.getvalue()


def decode_crop(data: bytes, size: int) -> Image.Image:
    return resize(Image.open(BytesIO(data)), size)


def resize(image: Image.Image, size: int) -> Image.Image:
    return image.resize((size, size), Image.Resampling.BICUBIC)
