import pandas as pd
import pytest
from click.testing import CliRunner
from PIL import Image

from stages import collect
from tests.data.own_data.files import table


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine/pictures").mkdir(parents=True)
    lines = ["nr,grade,weight,who"]
    for i, grade in enumerate([0, 1, 2] * 4 + [99]):
        Image.new("L", (8, 8), i).save(tmp_path / f"mine/pictures/{i}.png")
        lines.append(f"{i},{grade},{i * 7},P{i // 2}")
    table(tmp_path, "\n".join(lines), "mine/list.csv")

    def run(**keys):
        entry = {"folder": "mine", "table": "list.csv", "image_column": 1, "images": "pictures"}
        monkeypatch.setattr(collect, "params", lambda: {"collect": {"mine": entry | keys}})
        return CliRunner().invoke(collect.main, ["mine", "out"])

    return run


def test_the_pipeline_asks_for_its_own_keys_and_follows_them(run, tmp_path):
    assert "with collect.mine.label_column" in run().output
    assert "collect.mine.subject_column: who" in run(label_column="grade").output
    keys = {"label_column": "grade", "subject_column": "who"}
    assert "99 (line 14)" in run(**keys).output
    assert "collect.mine.keep_outliers: true" in run(**keys).output
    result = run(**keys, keep_outliers=True)
    assert result.exit_code == 0, result.output
    manifest = pd.read_parquet(tmp_path / "out/manifest.parquet").set_index("image")
    assert manifest.loc["12.png", ["label", "subject"]].tolist() == [99, "P6"]
