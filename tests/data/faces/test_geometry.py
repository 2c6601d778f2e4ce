from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from orderlearn.data.faces.geometry import TEMPLATE, Similarity, fit_similarity, warp
from orderlearn.data.images.decode import Photo

PIXELS = np.random.default_rng(0).integers(0, 256, (16, 16, 3), dtype=np.uint8)


def photo(pixels):
    stream = BytesIO()
    Image.fromarray(pixels).save(stream, "PNG")
    return Photo(stream.getvalue(), 720)


def test_similarity_worked_out_by_hand():
    # A quarter turn, doubled, then moved by (3, 1).
    fitted = fit_similarity(np.array([0, 1, 1j]), np.array([3 + 1j, 3 + 3j, 1 + 1j]))
    assert fitted == pytest.approx((2j, 3 + 1j))


def test_similarity_is_least_squares():
    # Stretched by 3 across and by 1 down, so the best single scale is 2.
    fitted = fit_similarity(np.array([1, -1, 1j, -1j]), np.array([3, -3, 1j, -1j]))
    assert fitted == pytest.approx((2, 0))


def test_template_is_utkface_geometry():
    assert list(TEMPLATE[:2] * 200) == pytest.approx([59 + 58j, 137 + 58j])


def test_identity_and_quarter_turn_move_whole_pixels():
    assert np.array_equal(warp(photo(PIXELS), Similarity(1, 0), 16), PIXELS)
    assert np.array_equal(warp(photo(PIXELS), Similarity(1j, 16), 16), np.rot90(PIXELS))


def test_edges_repeat_beyond_the_photo():
    moved = np.asarray(warp(photo(PIXELS), Similarity(1, -4), 16))
    assert np.array_equal(moved, np.pad(PIXELS, ((0, 0), (4, 0), (0, 0)), "edge")[:, :16])
    assert (np.asarray(warp(photo(PIXELS), Similarity(1, 99 + 99j), 4)) == PIXELS[-1, -1]).all()


def test_shrinking_does_not_alias():
    checks = (np.indices((200, 200)).sum(0) % 2 * 255).astype(np.uint8)
    shrunk = np.asarray(warp(photo(checks), Similarity(5, 20 + 20j), 32))
    assert abs(shrunk - 127.5).max() < 3
