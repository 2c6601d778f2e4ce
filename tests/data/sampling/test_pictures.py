import pandas as pd
import pytest
from PIL import Image

from orderlearn.core.errors import UserError
from orderlearn.data.sampling.pictures import with_pictures
from orderlearn.data.sampling.rectify import rectify
from orderlearn.data.sampling.settings import RectifySettings, SplitSettings
from orderlearn.data.sampling.splits import split
from orderlearn.models.trials import check_unseen
from tests.support.copies import COPIES, crop_of, texture
from tests.support.manifests import manifest


@pytest.fixture(scope="module")
def given():
    """Twenty photos, then a resized copy of each with another label."""
    photos = [texture(seed) for seed in range(20)]
    crops = [crop_of(image, 48) for image in [*photos, *map(COPIES["resized"], photos)]]
    return with_pictures(manifest(label=range(40)), crops)


def sample(given, lists=None, **settings):
    rectified, _ = rectify(given, RectifySettings())
    return split(given, rectified, lists, SplitSettings(**settings), RectifySettings())[0]


def test_a_picture_is_named_by_its_lowest_digest_and_unread_images_have_none():
    photo, black = texture(0), Image.new("RGB", (48, 48))
    crops = [crop_of(i, 48) for i in (black, black, texture(1), COPIES["mirrored"](photo), photo)]
    rows = manifest(label=range(6), digest=["z", "b", "", "c", "", ""])
    rows = with_pictures(rows.assign(row=[4, 3, -1, 2, 1, 0]), crops)
    assert rows["picture"].tolist() == ["b", "b", "", "c", "", ""]


def test_near_copies_stay_on_one_side_with_their_own_labels(given):
    rows = sample(given)
    assert rows["label"].tolist() == list(range(40))
    assert rows["side"][:20].tolist() == rows["side"][20:].tolist()
    assert set(rows["side"]) == {"train", "validation", "test"}


def test_a_published_split_keeps_its_near_copies_and_counts_them(given):
    sides = ["train"] * 17 + ["test"] * 3 + ["train"] * 15 + ["test"] * 5
    lists = given[["image"]].assign(
        list="a", fold=0, side=sides, label=None, gender=None, race=None
    )
    rows = sample(given, lists, published="a", validation=0)
    assert rows["side"].tolist() == sides
    assert rows.index[rows["leaked_picture"]].tolist() == [35, 36]
    assert not rows["leaked_exactly"].any()


def test_a_parent_trained_on_a_near_copy_of_a_test_image_is_refused(given, tmp_path):
    def saved(name, rows):
        (tmp_path / name).mkdir()
        rows.assign(fold=0).to_parquet(tmp_path / name / "rows.parquet")
        return tmp_path / name

    parent = saved("parent", given[:3].assign(side="train", picture=["x", "y", "z"]))
    sides = pd.Series("train", given.index)
    check_unseen(parent, saved("apart", given.assign(side=sides.mask(given.index == 23, "test"))))
    with pytest.raises(UserError, match="trained on 1 of"):
        check_unseen(
            parent, saved("near", given.assign(side=sides.mask(given.index == 22, "test")))
        )
