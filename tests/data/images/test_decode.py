import struct
import subprocess
import sys
import warnings
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image

from orderlearn.data.datasets.drawing import draw_face
from orderlearn.data.images.decode import Photo, UnreadableImage, decode
from tests.data.images.saving import saved

FACE = draw_face(40, "Male", "Asian", 0, 0).crop((0, 0, 128, 96))


def quarter_turn():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return exif.tobytes()


def png_claiming(width, height):
    data = saved(FACE)
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF"])
def test_exif_orientation_is_applied_once(kind):
    sideways = FACE.transpose(Image.Transpose.ROTATE_90)
    image = decode(saved(sideways, kind, exif=quarter_turn()))
    assert (image.mode, image.size) == ("RGB", FACE.size)
    assert abs(np.asarray(image, float) - np.asarray(FACE)).mean() < 5


def test_damaged_exif_does_not_lose_the_picture():
    assert decode(saved(FACE, exif=b"Exif\0\0nonsense")).tobytes() == FACE.tobytes()


def test_transparency_shows_white():
    assert decode(saved(Image.new("RGBA", (2, 2), (0, 0, 0, 51)))).getpixel((0, 0)) == (204,) * 3
    assert decode(saved(Image.new("LA", (2, 2)))).getpixel((0, 0)) == (255,) * 3
    assert decode(saved(Image.new("P", (2, 2)), transparency=0)).getpixel((0, 0)) == (255,) * 3


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("PNG", np.uint16([0, 13107, 65535])),
        ("PPM", np.uint16([0, 13107, 65535])),
        ("TIFF", np.float32([0, 0.2, 1])),
    ],
)
def test_deep_pixels_are_scaled(kind, values):
    image = decode(saved(Image.fromarray(values[None]), kind))
    assert np.asarray(image)[0, :, 0].tolist() == [0, 51, 255]


def test_a_large_jpeg_is_decoded_as_finely_as_asked():
    photo = Photo(saved(FACE.resize((1600, 1200)), "JPEG", exif=quarter_turn()), 300)
    assert (photo.size, photo.preview.size) == ((1200, 1600), (300, 400))
    assert [photo.at(scale).width for scale in (0.1, 0.3, 2)] == [300, 600, 1200]


@pytest.mark.parametrize(
    ("data", "reason"),
    [(b"", "empty file"), (b"<html>Not found</html>", "not an image in a known format")],
)
def test_other_files_are_unreadable(data, reason):
    with pytest.raises(UnreadableImage, match=f"^{reason}$"):
        decode(data)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "BMP", "WEBP", "TIFF", "HEIF"])
def test_truncated_files_are_unreadable(kind):
    data = saved(FACE, kind)
    with pytest.raises(UnreadableImage, match=r"^truncated or damaged image$"):
        decode(data[: len(data) * 3 // 4])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("side", [17_321, 100_000])
def test_the_pixel_limit_is_applied_to_the_header(side):
    with pytest.raises(UnreadableImage, match="limit of 300,000,000 pixels"):
        decode(png_claiming(side, side))


@pytest.mark.filterwarnings("error")
def test_200_megapixels_pass_the_limit():
    with pytest.raises(UnreadableImage, match="damaged"):
        decode(png_claiming(16_320, 12_240))


def test_importing_leaves_pillows_settings_alone():
    script = (
        "import warnings; from PIL import Image; limit = Image.MAX_IMAGE_PIXELS;"
        "import orderlearn.data.faces.align;"
        "print(Image.MAX_IMAGE_PIXELS == limit, 'Bomb' in str(warnings.filters))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[2])
    assert output.split() == [b"True", b"False"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "BMP", "WEBP", "TIFF", "HEIF", "AVIF"])
def test_the_programs_own_pixel_limit_is_neither_applied_nor_changed(kind, monkeypatch):
    """This fails if Pillow starts to check its limit in a place that `pixel_limit` misses."""
    data, filters = saved(FACE, kind, exif=quarter_turn()), list(warnings.filters)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    assert sorted(decode(data).size) == [96, 128]
    assert (Image.MAX_IMAGE_PIXELS, warnings.filters) == (100, filters)


@pytest.mark.parametrize(
    ("kind", "pages"), [("TIFF", 3), ("GIF", 3), ("PNG", 3), ("WEBP", 3), ("HEIF", 3), ("MPO", 1)]
)
def test_the_first_page_is_read_and_the_others_counted(kind, pages):
    others = [Image.new("RGB", FACE.size, colour) for colour in ("red", "blue")]
    photo = Photo(saved(FACE, kind, save_all=True, append_images=others))
    assert photo.pages == pages
    assert abs(np.asarray(photo.preview, float) - np.asarray(FACE)).mean() < 5
