"""Comparisons in the pipeline."""

import json

import pandas as pd
import pytest

import orderlearn
from orderlearn.data.datasets.download import contents_md5
from orderlearn.data.datasets.readers import websites_pairs
from tests.support import layouts
from tests.support.projects import new_project, run_in_process, tiny_params
from tests.support.votes import draw_fruit, write_pairs

pytestmark = pytest.mark.slow

ENTRY = {"features": "scenes", "split": "scenes", "method": "bradley_terry"}


def project_of(folder, **sections):
    params = tiny_params() | {
        "sample": {"scenes": {"dataset": "scenes", "folds": 3, "validation": 0}},
        "comparators": {},
        "baselines": {"pairs": ENTRY},
        "runs": {"pairs": {"study": "a", "model": "pairs"}},
        "report": {"headline": ["pairs"]},
    }
    return new_project(folder, params | sections)


def test_a_table_of_comparisons_gets_folds_a_model_and_metrics(tmp_path):
    entry = {"folder": "mine", "table": "pairs.csv"}
    project = project_of(tmp_path, download={}, collect={"scenes": entry})
    files = draw_fruit(project / "mine/fruit", 60)
    write_pairs(project / "mine/pairs.csv", files, 400)
    run_in_process(project)
    found = json.loads((project / "reports/demo/metrics.json").read_text())["pairs"]
    assert found["n"] == 60
    assert found["pearson"] > 0.8
    assert found["comparisons_accuracy"] > 0.8
    assert orderlearn.load(project / "models/demo/pairs").compare(*files[::59], True).p_lower > 0.9


def test_the_votes_on_a_held_out_page_do_not_change_its_score(tmp_path):
    folder = layouts.websites_pairs(tmp_path / "copy")
    sources = {"images": {"websites_pairs": {"images": 30, "path": str(tmp_path / "copy")}}}
    download = {"scenes": {"images": ["websites_pairs"]}}
    project = project_of(tmp_path / "project", sources=sources, download=download)

    def scores():
        run_in_process(project, lambda name: name not in ("check", "report"))
        rows = pd.read_parquet(project / "data/demo/results/pairs/predictions.parquet")
        return rows.set_index("image")["score"]

    before, checksum = scores(), contents_md5(websites_pairs.read(folder))
    votes = pd.read_csv(folder / "data/comparisons.csv")
    votes.loc[votes["im2"] == 29, ["w1", "w2"]] = 5, 0
    votes.to_csv(folder / "data/comparisons.csv")
    changed = (scores() - before).abs()
    assert changed["websites_pairs/29.png"] == 0
    assert changed.max() > 0.1
    assert contents_md5(websites_pairs.read(folder)) != checksum


@pytest.mark.parametrize(
    ("lost", "message"),
    [
        ("website_scores.csv", "needs comparison-based-dataset"),
        ("data/comparisons.csv", "Cannot read the votes"),
        ("images/3.png", r"lacks: 3\.png"),
    ],
)
def test_an_incomplete_copy_of_the_compared_pages_is_refused(tmp_path, lost, message):
    (layouts.websites_pairs(tmp_path, 4) / lost).unlink()
    with pytest.raises(orderlearn.UserError, match=message):
        websites_pairs.read(tmp_path)
