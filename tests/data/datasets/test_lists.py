"""The L2RCLIP authors' lists of HCI and CrowdBeauty."""

import pandas as pd
import pytest

from orderlearn import UserError
from orderlearn.data.datasets.download import download
from orderlearn.data.datasets.lists import LISTS
from orderlearn.data.datasets.readers import hci
from orderlearn.data.datasets.settings import Download, Sources
from tests.support import layouts


def packed(folder, name, images, **options):
    characters = {path.name: len(path.read_text()) for path in folder.glob("*.txt")}
    lists = {name: {"url": "", "characters": characters}}
    sources = Sources(images={name: {"images": images}}, lists=lists)
    download(Download(images=[name], lists=[name], **options), sources, folder, folder)
    return [pd.read_parquet(folder / f"{table}.parquet") for table in ("manifest", "lists")]


def test_each_decade_of_265_is_cut_in_its_listed_order(tmp_path):
    for decade in hci.GRADES:
        lines = (f"./images/{decade}_decade_{number}.jpg {decade}\n" for number in range(265))
        (tmp_path / f"{decade}.txt").write_text("".join(lines))
    rows = LISTS["hci"](tmp_path.joinpath)
    assert rows["side"].tolist() == (["train"] * 210 + ["validation"] * 5 + ["test"] * 50) * 5
    assert rows["label"].tolist() == sorted([0, 1, 2, 3, 4] * 265)


@pytest.mark.parametrize("prefix", ["", "decade_", "1940s_decade_"])
def test_an_hci_file_matches_its_listed_name_with_or_without_the_prefixes(prefix):
    names = pd.Series([f"1940s/{prefix}0abc.jpg", "./images/1940s_decade_0abc.jpg"])
    assert hci.key(names).tolist() == ["1940s/0abc"] * 2


def test_the_hci_lists_find_their_images(tmp_path):
    layouts.hci(tmp_path)
    manifest, listed = packed(tmp_path, "hci", 51)
    assert listed["image"].nunique() == 50
    assert (listed["image"].map(manifest.set_index("image")["label"]) == listed["label"]).all()


def test_the_crowdbeauty_lists_match_photos_by_id_and_allow_for_lost_ones(tmp_path):
    layouts.crowdbeauty(tmp_path)
    (tmp_path / "urban_train.txt").write_text("0.png\t1.0")
    manifest, listed = packed(tmp_path, "crowdbeauty", 42, listed_only=True)
    assert listed["side"].value_counts().to_dict() == {"train": 16, "test": 22}
    assert (listed["image"].map(manifest.set_index("image")["label"]) == listed["label"]).all()
    problems = {"": 36, "not in the published list": 4, "photo not fetched": 2}
    assert manifest["problem"].value_counts().to_dict() == problems


@pytest.mark.parametrize("line", ["0.png\t6.0", "0.png", "<html> not found </html>"])
def test_a_line_that_is_not_a_name_and_a_grade_is_refused(tmp_path, line):
    (tmp_path / "animals_train.txt").write_text(line)
    with pytest.raises(UserError, match=r"animals_train\.txt must be a file name and a grade"):
        LISTS["crowdbeauty"](tmp_path.joinpath)
