import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

from orderlearn.data.datasets.drawing import draw_face
from orderlearn.data.images.decode import decode
from tests.data.images.saving import saved

FACE = draw_face(40, "Male", "Asian", 0, 0)


def shown(image):
    return np.asarray(decode(saved(image)), int)


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
@pytest.mark.parametrize(
    "inks", [["white"], ["black"], ["#eee"], ["white", "black"], ["black", "black", "white"]]
)
def test_every_stroke_stands_out(inks, mode):
    image = Image.new("RGBA", (100, 100), (255, 255, 255, 0))
    for place, ink in enumerate(inks, 1):
        ImageDraw.Draw(image).line((10, 20 * place, 90, 20 * place), ink, 3)
    pixels = shown(image.convert(mode))
    for place in range(1, len(inks) + 1):
        assert abs(pixels[20 * place, 50] - pixels[0, 0]).min() > 100


@pytest.mark.parametrize("colour", ["white", "black"])
@pytest.mark.parametrize("floor", [0, 150])
def test_a_picture_held_only_in_alpha_is_seen(colour, floor):
    alpha = FACE.convert("L").point(lambda value: floor + value * (255 - floor) // 255)
    image = Image.new("RGBA", FACE.size, colour)
    image.putalpha(alpha)
    expected = np.asarray(alpha) if colour == "white" else 255 - np.asarray(alpha)
    assert (shown(image)[..., 0] == expected).all()


def test_a_mask_of_zeros_and_ones_is_seen():
    image = Image.new("LA", (2, 1))
    image.putpixel((0, 0), (0, 1))
    assert shown(image)[0, :, 0].tolist() == [0, 255]


def test_an_unused_alpha_channel_is_ignored():
    image = FACE.copy()
    image.putalpha(0)
    assert (shown(image) == np.asarray(FACE)).all()


def test_a_cut_out_stays_on_white_despite_a_white_fringe_and_highlight():
    mask = Image.new("L", FACE.size)
    ImageDraw.Draw(mask).ellipse((20, 20, 108, 108), 255)
    image = Image.composite(FACE, Image.new("RGB", FACE.size, "white"), mask)
    image.paste("white", (45, 45, 85, 85))
    image.putalpha(mask.filter(ImageFilter.MaxFilter(5)))
    on_white = Image.alpha_composite(Image.new("RGBA", FACE.size, "white"), image)
    assert (shown(image) == np.asarray(on_white.convert("RGB"))).all()
