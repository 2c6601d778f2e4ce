"""Readers on generated layouts. tests/reproduce also runs them as part of the `paper` preset."""

import shutil

import pytest

from orderlearn import UserError
from orderlearn.data.datasets.readers import aadb, clap, crowdbeauty, hci, websites
from tests.support import layouts


def test_aadb_is_tested_on_the_list_that_shares_no_image_with_training(tmp_path):
    layouts.aadb(tmp_path)
    tested = aadb.read(tmp_path).query("split == 'test'")
    assert tested["name"].tolist() == [f"farm_{number}.jpg" for number in range(140, 160)]
    folder = tmp_path / "AADB/imgListFiles_label"
    (folder / "imgListTestNewRegression_score.txt").replace(
        folder / "imgListTestRegression_score.txt"
    )
    with pytest.raises(UserError, match=r"more than once: farm_0\.jpg"):
        aadb.read(tmp_path)


def test_clap_finds_each_side_s_own_images(tmp_path):
    layouts.clap(tmp_path, single_list=False)
    rows = clap.read(tmp_path)
    assert rows["split"].value_counts().to_dict() == {"train": 18, "validation": 6, "test": 6}
    assert rows["path"].is_unique and rows["name"].is_unique
    assert {path.parent.name for path in rows.query("split == 'validation'")["path"]} == {"val"}
    (tmp_path / "CLAP2015/train/image_9.jpg").unlink()
    with pytest.raises(UserError, match=r"lacks: image_9\.jpg"):
        clap.read(tmp_path)
    (tmp_path / "CLAP2015/clap_test.csv").write_text("name,years\n")
    with pytest.raises(UserError, match="filename and age"):
        clap.read(tmp_path)


def test_clap_reads_the_authors_single_list(tmp_path):
    layouts.clap(tmp_path)
    rows = clap.read(tmp_path)
    assert rows["split"].value_counts().to_dict() == {"train": 18, "validation": 6, "test": 6}
    assert rows["label"].tolist() == list(layouts.AGES * 5)
    assert {path.parent.name for path in rows.query("split == 'test'")["path"]} == {"test"}
    total = tmp_path / "CLAP2015/total_2015.csv"
    total.write_text(total.read_text().replace(",val\n", ",dev\n"))
    with pytest.raises(UserError, match="train, val or test, not dev"):
        clap.read(tmp_path)
    total.unlink()
    with pytest.raises(UserError, match=r"needs total_2015\.csv, or else one \.csv with train"):
        clap.read(tmp_path)


def test_hci_reads_the_decades_of_the_database_alone(tmp_path):
    layouts.hci(tmp_path)
    images = tmp_path / hci.NAME / "data/imgs"
    shutil.copytree(images / "decade_database/1940s", images / "other/1950s")
    assert hci.read(tmp_path).groupby("label").size().tolist() == [11, 10, 10, 10, 10]


def test_crowdbeauty_takes_the_median_vote_and_records_lost_photos(tmp_path):
    layouts.crowdbeauty(tmp_path)
    rows = crowdbeauty.read(tmp_path)
    assert rows["label"][:5].tolist() == [0, 1, 2, 3, 4]
    assert rows.loc[rows["problem"] != "", "name"].tolist() == ["40", "41"]
    shutil.rmtree(tmp_path / "CrowdBeauty/photos")
    with pytest.raises(UserError, match="has no photos"):
        crowdbeauty.read(tmp_path)


def test_websites_keep_the_published_split_and_scores(tmp_path):
    layouts.websites(tmp_path)
    rows = websites.read(tmp_path)
    assert rows["split"].tolist() == ["train"] * 15 + ["test"] * 5
    assert rows["label"].tolist() == [1 + number / 3 for number in range(10)] * 2
    assert rows["name"].is_unique and rows["path"].is_unique


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "needs rating-based-dataset/preprocess/test_list.csv"),
        ("page,score\n", "columns image and mean_score"),
        ("image,mean_score\n/english_resized/0.png,good", "columns image and mean_score"),
        ("image,mean_score\n/english_resized/99.png,3", "lacks: english_resized/99.png"),
        ("image,mean_score\n/../train_means_list.csv,3", "outside resized/"),
    ],
)
def test_a_bad_list_of_websites_is_refused(tmp_path, text, cause):
    path = layouts.websites(tmp_path) / "test_list.csv"
    path.write_text(text) if text else path.unlink()
    with pytest.raises(UserError, match=cause):
        websites.read(tmp_path)
