"""The method of docs/architecture.md, added by an installed package."""

import json
import re

import pandas as pd
import pytest
from click.testing import CliRunner

import orderlearn
from orderlearn.cli import main
from orderlearn.data.datasets.drawing import draw_scene
from tests.support.projects import ROOT, new_project, run_in_process, tiny_params

pytestmark = pytest.mark.slow


@pytest.fixture
def installed(tmp_path, monkeypatch):
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.S)
    (about := tmp_path / "site/my_methods-1.dist-info").mkdir(parents=True)
    (about / "METADATA").write_text("Name: my-methods\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[orderlearn.methods]\nhuber = my_methods:Huber\n")
    (tmp_path / "site/my_methods.py").write_text(code)
    monkeypatch.syspath_prepend(tmp_path / "site")


def test_it_fits_saves_and_predicts(installed, tmp_path):
    for number in range(60):
        (folder := tmp_path / "fruit" / str(number % 3)).mkdir(parents=True, exist_ok=True)
        draw_scene(number % 3 / 2, number).save(folder / f"{number}.jpg")
    words = ["fit", tmp_path / "fruit", "--out", tmp_path / "m", "--method", "huber"]
    words += ["--encoder", "small", "--size", 32, "--set", "delta=0.5"]
    done = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    assert json.loads((tmp_path / "m/model.json").read_text())["delta"] == 0.5
    found = orderlearn.load(tmp_path / "m").predict(tmp_path / "fruit/2")
    assert (found["estimate"] == 2).mean() > 0.9


def test_it_runs_in_the_pipeline_and_stands_in_the_leaderboard(installed, tmp_path):
    params = tiny_params()
    params["baselines"]["mine"] = params["baselines"]["mv"] | {"method": "huber", "delta": 9}
    params["runs"]["mine"] = {"study": "b", "model": "mine"}
    run_in_process(project := new_project(tmp_path / "project", params))
    board = pd.read_csv(project / "reports/demo/tables/leaderboard.csv")
    assert board.iloc[:, 0].str.contains("Huber regression").sum() == 1
    scores = json.loads((project / "reports/demo/metrics.json").read_text())["mine"]
    assert scores["mae"] < scores["median_mae"] / 2
    assert orderlearn.load(project / "models/demo/mine").card.delta == 9
