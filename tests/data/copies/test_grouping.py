import numpy as np
import pytest
from PIL import Image

from orderlearn.data.copies import neighbours as search
from orderlearn.data.copies.grouping import group_copies
from tests.support.copies import COPIES, crop_of, texture, views


def grouped(images, size=64, names=None):
    crops = [crop_of(image, size) for image in images]
    return group_copies(crops, names or [""] * len(crops)).tolist()


@pytest.mark.parametrize("size", [48, 224])
def test_copies_and_views_are_grouped_and_look_alikes_are_not(look_alikes, size):
    kinds = ["resized", "mirrored", "cropped"] * 2
    copies = [COPIES[kind](image) for kind, image in zip(kinds, look_alikes, strict=False)]
    augmented = [view for image in look_alikes[36:] for view in views(image)]
    expected = [*range(36), *range(6), *np.repeat([42, 45, 48, 51], 3)]
    assert grouped([*look_alikes[:36], *copies, *augmented], size) == expected


def test_a_retouched_photo_joins_its_original():
    photos = [texture(seed) for seed in range(10)]
    assert grouped([*photos, COPIES["retouched"](photos[3])]) == [*range(10), 3]


def test_more_copies_than_the_short_list_holds_are_one_group():
    photo = texture(0)
    shifted = [photo.crop((x, y, 118 + x, 118 + y)) for x in range(10) for y in range(10)]
    assert set(grouped(shifted)) == {0}


def test_blank_crops_and_tiny_sets_match_nothing():
    black, grey = Image.new("RGB", (64, 64)), Image.new("RGB", (64, 64), "grey")
    assert grouped([black, black, grey, grey, texture(0), texture(1)]) == list(range(6))
    assert [grouped([black] * count) for count in range(3)] == [[], [0], [0, 1]]


def test_roboflow_names_join_the_views_of_a_photo_within_its_class():
    stems = ["train/mild/a_jpg", "valid/mild/a_jpg", "train/severe/a_jpg", "train/mild/b_jpg"]
    names = [f"{stem}.rf.{number:032x}.jpg" for number, stem in enumerate(stems)]
    assert grouped(map(texture, range(5)), names=[*names, "train/mild/a.jpg"]) == [0, 0, 2, 3, 4]


def test_exact_neighbours_equal_a_naive_search():
    points = np.random.default_rng(0).standard_normal((300, 8), np.float32)
    naive = [np.argsort(np.linalg.norm(points - point, axis=1))[:5] for point in points]
    assert (np.sort(search.neighbours(points, 5)) == np.sort(naive)).all()


def test_the_search_by_cells_finds_each_points_twin(monkeypatch):
    monkeypatch.setattr(search, "CELL", 20)
    random = np.random.default_rng(0)
    points = random.standard_normal((1000, 16), np.float32)
    points = np.concatenate(
        [points, points + 0.05 * random.standard_normal((1000, 16), np.float32)]
    )
    found = search.neighbours(points, 4)
    assert all((row + 1000) % 2000 in nearest for row, nearest in enumerate(found))
