"""The ways in which people's copies differ from the original."""

from io import BytesIO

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
