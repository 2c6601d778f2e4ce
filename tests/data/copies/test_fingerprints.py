import numpy as np
import pytest
from PIL import Image

from orderlearn.data.copies.fingerprints import BYTES, fingerprints, recognised
from orderlearn.data.copies.matching import FINGERPRINT
from tests.support.copies import COPIES, crop_of, texture, views

SIGNS = "fda823040397b7efb3fda0caf6aba35b5137ef6f3f8e78aa9a5847e048de191a0177309a1c7e03dc"
TONES = [0.036, 0.189, -0.147, -0.074, -0.692, 0.0]


def crops(images, size=64):
    return [crop_of(image, size) for image in images]


def test_known_pictures_and_their_copies_are_recognised_and_no_others(look_alikes):
    known = fingerprints(crops(look_alikes[:20]))
    unmoved = [COPIES[kind](image) for kind in ("resized", "mirrored") for image in look_alikes[:3]]
    assert recognised(crops([*look_alikes[:20], *unmoved]), known).all()
    assert not recognised(crops(look_alikes[20:]), known).any()


FLAT = pytest.mark.xfail(strict=True, reason="The tones of 2 in 7 cropped cells differ too much")


@pytest.mark.parametrize(
    "look_alikes", ["faces", "scenes", "textures", pytest.param("cells", marks=FLAT)], indirect=True
)
def test_cropped_copies_and_augmented_views_are_recognised(look_alikes):
    moved = [*map(COPIES["cropped"], look_alikes[:7]), *views(look_alikes[7])]
    assert recognised(crops(moved), fingerprints(crops(look_alikes[:20]))).all()


def test_a_fingerprint_holds_at_another_crop_size():
    known = fingerprints(crops([texture(0)], 224))
    assert recognised(crops([texture(0), texture(1)], 48), known).tolist() == [True, False]


def test_nothing_is_recognised_in_a_blank_crop_or_without_fingerprints():
    black, none = crops([Image.new("RGB", (64, 64))]), fingerprints([])
    assert none.shape == (0, BYTES)
    assert recognised(black, fingerprints(black)).tolist() == [False]
    assert recognised(black, none).tolist() == [False]
    assert recognised([], fingerprints(black)).shape == (0,)


def test_the_stored_format_does_not_change():
    """Saved models hold fingerprints. Only a JPEG library's rounding may differ."""
    y, x = np.indices((96, 96))
    waves = [np.sin(x * y / 150 + x / k) + np.cos(y * y / 230 - x / k) for k in (3, 7, 11)]
    image = Image.fromarray((128 + 60 * np.dstack(waves)).astype(np.uint8))
    stored = fingerprints(crops([image], 96))
    assert (stored.shape, stored.dtype) == ((1, 88), np.uint8)
    record = stored.view(FINGERPRINT)[0, 0]
    assert np.unpackbits(record["signs"] ^ np.frombuffer(bytes.fromhex(SIGNS), "u1")).sum() <= 8
    assert stored[0, 40:].view("<f2")[[0, 1, 2, 21, 22, 23]] == pytest.approx(TONES, abs=0.01)
