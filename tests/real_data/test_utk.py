import json
import os
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

from orderlearn.data.datasets import lists
from orderlearn.data.datasets.fetch import fetch_list
from orderlearn.data.datasets.settings import Sources
from orderlearn.data.sampling.composition import composition
from orderlearn.data.sampling.settings import RectifySettings, SplitSettings
from orderlearn.data.sampling.splits import split
from tests.support.manifests import manifest
from tests.support.projects import new_project, preset, run_in_process

pytestmark = pytest.mark.real_data


@pytest.fixture(autouse=True)
def mirror(monkeypatch):
    monkeypatch.setenv("ORDERLEARN_MIRROR", str(Path(os.environ["ORDERLEARN_MIRROR"]).resolve()))


def published(name):
    source = Sources.parse(preset("paper")["sources"]).lists[name]
    return lists.LISTS[name](partial(fetch_list, source, Path(os.environ["ORDERLEARN_MIRROR"])))


def test_the_authors_list_gives_table_1():
    listed = published("balanced").assign(list="balanced")
    # The images are not at hand, but their names give each person, whose labels could be repaired.
    people = listed["filename"].str.extract(r"(\d+)(?:-\d+\.jpg|_\d+[MF]\d+\.JPG)$")[0]
    given = manifest(
        label=listed["label"].to_numpy(),
        source=listed["source"].to_numpy(),
        subject=(listed["source"] + people).to_numpy(),
    )
    listed["image"] = given["image"].to_numpy()
    settings = SplitSettings(published="balanced", validation=0)
    rows, _ = split(given, given, listed, settings, RectifySettings())
    found = composition(rows, rows).set_index(["source", "race", "gender"])["sampled"]
    table_1 = {
        ("morph", "African"): (4022, 4446),
        ("morph", "Asian"): (153, 17),
        ("morph", "European"): (1852, 2602),
        ("afad", "Asian"): (5000, 5000),
        ("utkface", "African"): (2047, 1871),
        ("utkface", "Asian"): (1015, 1200),
        ("utkface", "European"): (4487, 3437),
    }
    assert found.to_dict() == {
        (*cell, gender): count
        for cell, counts in table_1.items()
        for gender, count in zip(("Male", "Female"), counts, strict=True)
    }


@pytest.mark.parametrize(
    ("name", "folds", "tested"), [("a", 5, 0.2), ("b", 2, 2 / 3), ("c", 5, 0.2), ("d", 5, 0.2)]
)
def test_the_authors_morph_settings_are_read(name, folds, tested):
    rows = published(f"morph_{name}")
    shares = (rows["side"] == "test").groupby(rows["fold"]).mean()
    assert shares.tolist() == pytest.approx([tested] * folds, abs=0.01)
    assert rows["label"].between(16, 77).all()


def test_a_small_encoder_scores_under_5_on_the_utk_split(tmp_path):
    params = preset("public")
    params["download"]["utkface"]["listed_only"] = True
    for name in ("utkface", "fgnet"):
        params["embed"][name] = {"dataset": name, "encoder": "facebook/dinov2-small", "size": 112}
    params["comparators"]["utk_21_60"]["dropout"] = 0.3  # this encoder's best on validation data
    project = new_project(tmp_path, params)
    run_in_process(
        project,
        lambda stage: stage.partition("@")[2] in ("utkface", "utk_21_60") or stage == "report",
    )
    run = json.loads((project / "reports/public/metrics.json").read_text())["utk_21_60"]
    print(run)
    assert run["n"] == 3287
    assert run["mae"] < 5.0
    rows = pd.read_parquet(project / "data/public/splits/utk_21_60/rows.parquet")
    assert (len(rows), rows["leaked_exactly"].sum()) == (13147 + 3287, 84)
    assert 84 < rows["leaked_picture"].sum() < 0.1 * 3287  # Near copies count too.
