"""An augmentation that makes a crop look like an old print."""

import zlib
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps

from orderlearn.data.images.crops import encode_crop, resize

GREY_SHARE = 0.3


def degraded(crop: bytes) -> bytes:
    """Mirror, blur, fade and tint a crop, and add noise. The crop's bytes seed the randomness."""
    random = np.random.RandomState(zlib.crc32(crop))
    image = ImageOps.mirror(Image.open(BytesIO(crop)))
    side = image.width
    x = np.asarray(resize(image, round(side * random.uniform(0.3, 1))), np.float32) / 255
    grey = x.mean(2, keepdims=True)
    if random.rand() < GREY_SHARE:
        x = grey.repeat(3, 2)
    else:
        x = (grey + random.uniform(0.5, 1.2) * (x - grey)) * random.normal(1, 0.07, 3)
    black, white = random.uniform(0, 0.2), random.uniform(0.7, 1.1)
    x = black + (white - black) * x.clip(0, 1) ** random.uniform(0.8, 1.5)
    x += random.normal(0, random.uniform(0, 0.025), grey.shape)
    return encode_crop(resize(Image.fromarray((255 * x.clip(0, 1)).astype(np.uint8)), side))
