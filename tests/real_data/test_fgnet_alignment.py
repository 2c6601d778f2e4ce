import pytest

from benchmarks.data import files_of
from benchmarks.eyes import exactness, our_eyes

pytestmark = pytest.mark.real_data


def test_faces_are_found_with_their_eyes_in_place(tmp_path):
    photos = list(files_of("fgnet", tmp_path)["path"])
    faces, error = exactness(photos, [our_eyes(photo) for photo in photos])
    assert len(photos) == 1002
    assert faces >= 997
    assert error <= 0.03
