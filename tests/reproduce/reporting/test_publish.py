import json
import re
import shutil

import pytest

from orderlearn.core.errors import UserError
from orderlearn.reproduce import publish as module
from orderlearn.reproduce.publish import publish
from tests.report.made_up import result, table
from tests.reproduce.reporting.made_up import ROOT, contents, report

pytestmark = pytest.mark.slow

GROUPS = ("African-Male", "Asian-Female")
ALLOWED = (
    r"README\.md|params\.yaml|(metrics|hardware|aggregates)\.json|tables/\w+\.(md|csv|tex)"
    r"|figures/(cs_curves|figure_[567]|by_shots|figure_s4)\.png"
)


@pytest.fixture(autouse=True)
def machine(monkeypatch):
    described = {"cpu": "first"}
    monkeypatch.setattr(module, "describe_machine", lambda: described)
    return described


def published(project, results):
    report(project, results)
    publish(project, "abc")
    return project / "reports" / "published"


def edit_params(project, old, new):
    path = project / "params.yaml"
    path.write_text(path.read_text().replace(old, new, 1))


def test_only_aggregates_are_published(tmp_path):
    out = report(tmp_path, {"ch6": result(groups=GROUPS, chains=GROUPS)})
    assert (out / "pictures" / "figure_8.png").exists()
    (out / "tables" / "stray.csv").write_text("secret_0.jpg")
    edit_params(tmp_path, "images: 1002", "images: 1002\n      path: /home/secret/fgnet")
    publish(tmp_path, "abc")
    files = contents(tmp_path / "reports" / "published")
    assert [name for name in files if not re.fullmatch(ALLOWED, name)] == []
    assert [name for name, content in files.items() if b"secret" in content] == []
    assert files["tables/table_3.md"] == (out / "tables" / "table_3.md").read_bytes()
    assert files["tables/table_3.md"] in files["README.md"]
    assert b"(figures/cs_curves.png)" in files["README.md"]


def test_study_by_study_gives_what_all_at_once_gives(tmp_path):
    chains = {"ch1": result(2), "unsupervised_ch2": result(1, chains=("chain 1", "chain 2"))}
    kappa = {"kappa_10": result(3, chains=("chain 1", "chain 2"))}
    published(tmp_path / "a", kappa)
    out = published(tmp_path / "a", chains)
    assert [row["Ours: MAE"] for row in table(out, "table_7")] == ["3.0", "1.0"]
    assert contents(out) == contents(published(tmp_path / "b", chains | kappa))


def test_a_new_result_replaces_the_old_and_its_comparisons(tmp_path, machine):
    published(tmp_path, {"ch1": result(2), "arithmetic_5": result(3)})
    machine["cpu"] = "second"
    edit_params(tmp_path, "arithmetic, tau: 5}", "arithmetic, tau: 6}")
    out = published(tmp_path, {"ch1": result(4)})
    metrics = json.loads((out / "metrics.json").read_text())
    assert {name: run["mae"] for name, run in metrics.items()} == {"ch1": 4, "arithmetic_5": 3}
    assert not (out / "tables/claims.csv").exists()
    hardware = json.loads((out / "hardware.json").read_text())
    assert hardware == {
        "chains": {"commit": "abc", "cpu": "second"},
        "tau": {"commit": "abc", "cpu": "first"},
    }
    assert re.search("earlier params.*`arithmetic_5`", (out / "README.md").read_text())
    assert re.search(
        "arithmetic.{1,2}5 were measured with", (out / "tables/table_8.md").read_text()
    )
    assert "earlier params" not in (out / "tables/table_3.md").read_text()


def test_the_committed_aggregates_can_be_merged_with_new_results(tmp_path):
    committed = ROOT / "reports" / "published"
    shutil.copytree(committed, tmp_path / "reports" / "published")
    out = published(tmp_path, {"utk_all": result(3)})
    assert json.loads((out / "metrics.json").read_text())["utk_all"]["mae"] == 3
    assert table(out, "table_3") == table(committed, "table_3")


def test_refusals_write_nothing(tmp_path):
    with pytest.raises(UserError, match="no report"):
        publish(tmp_path, "abc")
    with pytest.raises(UserError, match="Synthetic"):
        published(tmp_path, {"mv_ch1": result(synthetic=True)})
    report(tmp_path, {"mv_ch1": result()})
    edit_params(tmp_path, "tolerance: 5", "tolerance: 3")
    with pytest.raises(UserError, match="has changed"):
        publish(tmp_path, "abc")
    edit_params(tmp_path, "tolerance: 3", "tolerance: 5")
    edit_params(tmp_path, "faces: true, size: 224", "faces: true, size: 64")
    with pytest.raises(UserError, match="has changed"):
        publish(tmp_path, "abc")
    edit_params(tmp_path, "encoder: timm/", "encoder: /weights/")
    with pytest.raises(UserError, match="path would be published"):
        publish(tmp_path, "abc")
    assert not (tmp_path / "reports" / "published").exists()
