from io import BytesIO

import cv2
import numpy as np
import pytest
import tifffile
from PIL import ExifTags, Image

from orderlearn.data.datasets.drawing import draw_face
from orderlearn.data.images.decode import Photo, UnreadableImage, decode
from orderlearn.data.images.depth import to_eight_bits
from tests.data.images.saving import saved

FACE = draw_face(40, "Male", "Asian", 0, 0).crop((0, 0, 128, 96))
COLOUR = np.asarray(FACE)
GREY = np.asarray(FACE.convert("L"))


def written(values, suffix):
    return cv2.imencode(suffix, values if values.ndim == 2 else values[..., ::-1])[1].tobytes()


def error(data, twin):
    return abs(np.asarray(decode(data), int) - np.asarray(Image.fromarray(twin).convert("RGB")))


@pytest.mark.parametrize("twin", [GREY, COLOUR, GREY // 5], ids=["grey", "colour", "dark"])
@pytest.mark.parametrize("bits", [8, 10, 12, 14, 16])
@pytest.mark.parametrize("suffix", [".png", ".tif", ".pnm"])
def test_whole_numbers_read_as_their_twin(twin, bits, suffix):
    scaled = (twin * ((2**bits - 1) / 255)).round().astype(np.uint16)
    assert error(written(scaled, suffix), twin).max() == 0
    assert error(written(twin.astype(np.uint16) << (bits - 8), suffix), twin).max() <= (bits == 16)


@pytest.mark.parametrize("twin", [GREY, COLOUR, GREY // 8], ids=["grey", "colour", "dark"])
@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("white", [1, 255, 4095, 65535])
def test_floats_read_as_their_twin(twin, kind, white):
    assert error(written((twin * (white / 255)).astype(kind), ".tif"), twin).max() == 0


@pytest.mark.parametrize("twin", [GREY, np.full_like(GREY, 100)], ids=["photo", "flat"])
@pytest.mark.parametrize("stray", [1.01, 300, 1e30, -1e30, np.inf, -np.inf, np.nan])
def test_one_pixel_decides_nothing(twin, stray):
    values = (twin / 255).astype(np.float32)
    values[0, 0] = stray
    assert (to_eight_bits(values) == twin).flat[1:].all()


def test_a_marker_and_hot_pixels_decide_nothing():
    rng = np.random.default_rng(0)
    values = GREY.astype(np.uint16) * 16 + rng.integers(0, 16, GREY.shape, np.uint16)
    values[:10], values[10, :10] = 65535, rng.integers(5000, 65535, 10)
    assert (to_eight_bits(values)[11:] == GREY[11:]).all()


def test_sparse_bright_detail_is_not_clipped():
    values = np.random.default_rng(0).integers(400, 600, (300, 300), np.uint16)
    values[0, :200] = np.arange(200) * 257 + 10_000
    assert len(np.unique(to_eight_bits(values)[0, :200])) == 200


def test_noisy_exposures_keep_their_brightness():
    noise = np.random.default_rng(0).random(GREY.shape)
    for gain in (1, 0.7, 0.4):
        values = ((GREY + noise) * 16 * gain).astype(np.uint16)
        assert to_eight_bits(values).mean() == pytest.approx(GREY.mean() * gain, abs=1)


@pytest.mark.parametrize(
    ("low", "high", "kind"),
    [
        (-1, 1, "f4"),
        (-2.5, 2.5, "f4"),
        (0, 1e-4, "f4"),
        (0, 10, "f4"),
        (0, 1e9, "f4"),
        (-80, -20, "f4"),
        (1000, 1010, "f4"),
        (-1024, 3071, "i2"),
        (-32768, 32767, "i2"),
        (-128, 127, "i1"),
        (0, 2**24, "i4"),
    ],
)
def test_other_ranges_stay_visible(low, high, kind):
    values = (low + GREY * ((high - low) / 255)).astype(kind)
    shown = np.asarray(decode(written(values, ".tif")))[..., 0]
    assert np.corrcoef(shown.flat, GREY.flat)[0, 1] > 0.99
    assert shown.std() > GREY.std() / 5


def test_a_picture_without_numbers_is_black():
    assert not to_eight_bits(np.full((4, 4), np.nan)).any()


def test_deep_alpha_is_kept():
    values = np.dstack([COLOUR[..., ::-1].astype(np.uint16) * 16, np.full(GREY.shape, 65535, "u2")])
    values[:20, :, 3] = 0
    twin = COLOUR.copy()
    twin[:20] = 255
    assert error(cv2.imencode(".png", values)[1].tobytes(), twin).max() == 0


def test_a_deep_colour_png_follows_its_exif():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    small = saved(FACE, exif=exif)
    start = small.index(b"eXIf") - 4
    chunk = small[start : start + 12 + int.from_bytes(small[start : start + 4])]
    data = written(np.rot90(COLOUR).astype(np.uint16) * 16, ".png")
    assert error(data[:33] + chunk + data[33:], COLOUR).max() == 0


def test_pages_are_counted_in_a_tiff_that_pillow_cannot_open():
    page = (COLOUR / 255).astype(np.float32)
    assert Photo(cv2.imencodemulti(".tif", [page] * 3)[1].tobytes()).pages == 3


@pytest.mark.parametrize("kind", ["u2", "f4"])
def test_the_pixel_limit_holds_for_deep_colour(kind, monkeypatch):
    monkeypatch.setattr("orderlearn.data.images.errors.MAX_PIXELS", 10_000)
    with pytest.raises(UnreadableImage, match="limit of 10,000 pixels"):
        decode(written(COLOUR.astype(kind), ".tif"))


@pytest.mark.parametrize(("kind", "suffix"), [("u2", ".png"), ("f4", ".tif")])
def test_truncated_deep_colour_is_unreadable(kind, suffix):
    data = written(COLOUR.astype(kind), suffix)
    with pytest.raises(UnreadableImage, match="damaged"):
        decode(data[: len(data) // 2])


DEEP = COLOUR.astype(np.uint16) * 16
OPAQUE = np.full(GREY.shape, 65535, np.uint16)
TIFFS = {
    "planar": (DEEP.transpose(2, 0, 1), COLOUR, {"photometric": "rgb", "planarconfig": "separate"}),
    "turned": (np.rot90(DEEP), COLOUR, {"extratags": [(274, "H", 1, 6, True)]}),
    "big-endian": ((GREY / 255).astype("f4"), GREY, {"byteorder": ">", "compression": "zlib"}),
    "half": ((GREY / 255).astype("f2"), GREY, {}),
    "uint32": (GREY.astype("u4") * 0x01010101, GREY, {}),
    "inverted": ((255 - GREY).astype("u2") * 257, GREY, {"photometric": "miniswhite"}),
    "alpha": (np.dstack([GREY.astype("u2") * 16, OPAQUE]), GREY, {"extrasamples": [2]}),
}


@pytest.mark.parametrize("name", TIFFS)
def test_tiff_layouts_read_as_their_twin(name):
    values, twin, options = TIFFS[name]
    stream = BytesIO()
    tifffile.imwrite(stream, values, **options)
    assert error(stream.getvalue(), twin).max() <= (name == "uint32")


def test_an_lzw_tiff_is_turned_once():
    turned = Image.fromarray(np.rot90(GREY).astype(np.uint16) * 16)
    data = saved(turned, "TIFF", compression="tiff_lzw", tiffinfo={274: 6})
    assert error(data, GREY).max() == 0
