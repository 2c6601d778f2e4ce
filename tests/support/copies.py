"""The ways in which people's copies differ from the original."""

from io import BytesIO

import numpy as np
from PIL import Image, ImageEnhance, ImageOps

from orderlearn.data.images.crops import encode_crop, resize


def cut(image, left, top, right, bottom):
    width, height = image.size
    return image.crop((left * width, top * height, right * width, bottom * height))


def saved(image, quality):
    stream = BytesIO()
    image.save(stream, "JPEG", quality=quality)
    return Image.open(stream)


def crop_of(image, size):
    return encode_crop(resize(image, size))


def views(image):
    """Three augmented views, as an export holds them in place of the photo."""
    return [
        cut(image.rotate(8, Image.BICUBIC), 0.06, 0.06, 0.94, 0.94),
        ImageEnhance.Brightness(image.rotate(-8, Image.BICUBIC)).enhance(1.2),
        cut(ImageOps.mirror(image), 0, 0.05, 0.925, 1),
    ]


COPIES = {
    "resized": lambda image: saved(image.resize([side * 3 // 4 for side in image.size]), 70),
    "mirrored": ImageOps.mirror,
    "cropped": lambda image: cut(image, 0.07, 0.02, 0.98, 0.92),
    "retouched": lambda image: ImageOps.autocontrast(ImageOps.grayscale(image), 1).convert("RGB"),
}


def texture(seed):
    """Coloured blotches with detail at every scale, as a photo has."""
    random = np.random.default_rng(seed)
    noises = [random.integers(0, 256, (side, side, 3), np.uint8) for side in (3, 6, 12, 24)]
    layers = [np.asarray(resize(Image.fromarray(noise), 128), float) for noise in noises]
    pixels = 110 + 2 * (np.average(layers, axis=0, weights=[3, 3, 2, 1]) - 128)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def solar_cell(seed):
    """The same dark bars in every picture, on a faint grain of its own."""
    pixels = 130 + 0.3 * np.asarray(texture(seed).convert("L"), float)
    pixels[np.arange(128) % 40 // 3 == 8] -= 90
    return Image.fromarray(pixels.astype(np.uint8)).convert("RGB")
