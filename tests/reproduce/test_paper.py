"""The preset `paper`, run in this process on generated stand-ins in the datasets' layouts."""

import json
import shutil

import pandas as pd
import pytest

import orderlearn
from orderlearn.reproduce.repro import repro
from tests.support.layouts import paper_mirror
from tests.support.projects import new_project, outputs_of, preset, run_in_process, stages_of

pytestmark = pytest.mark.slow

SHORT = {"epochs": 1, "prompt_epochs": 1, "seeds": 1, "hidden": [32, 32]}
# The test images of each stand-in, over all folds.
TESTED = {"morph_a": 48, "morph_b": 48, "balanced": 24, "fgnet": 15, "aadb": 20, "shots_1": 48}
TESTED |= {"clap": 6, "hci": 5, "crowdbeauty": 20}


def shorten(section):
    """Replace the settings of `SHORT` wherever the preset gives them."""
    for key, value in section.items():
        if key in SHORT:
            section[key] = SHORT[key]
        elif isinstance(value, dict):
            shorten(value)


def paper_project(folder, monkeypatch, clip):
    """Change only the preset's sources, encoders, sizes, epochs and seeds."""
    params = preset("paper")
    shorten(params)
    for entry in params["align"].values():
        entry["size"] = 40
    for entry in params["embed"].values():
        assert entry["trained"]
        entry |= {"encoder": clip if "clip" in entry["encoder"] else "small"}
        entry |= {"size": 32, "margin": 8}
    paper_mirror(folder / "mirror", params["sources"])
    monkeypatch.setenv("ORDERLEARN_MIRROR", str(folder / "mirror"))
    return new_project(folder / "project", params), params


def kind(stage):
    return stage.partition("@")[0]


def ancestors(project):
    """Map each stage to the stages that it needs, itself included."""
    makers, needs = {}, {}
    for name, stage in stages_of(project):
        needs[name] = {name}
        for dep in stage["deps"]:
            for out in (out for out in makers if f"{dep}/".startswith(f"{out}/")):
                needs[name] |= needs[makers[out]]
        makers |= dict.fromkeys(outputs_of(stage), name)
    return needs


def one_of_each(project):
    """Choose a few runs, with all that they need, to cover each kind of stage and each dataset."""

    def covered(stages):
        return {stage if kind(stage) == "download" else kind(stage) for stage in stages}

    needs = ancestors(project)
    runs = [stages for name, stages in needs.items() if kind(name) == "evaluate"]
    chosen = needs["report"]
    while left := covered(needs) - covered(chosen):
        best = max(runs, key=lambda stages: len(covered(stages) & left))
        assert covered(best) & left, f"No run needs {left}"
        chosen |= best
    return chosen


def metrics(project):
    return json.loads((project / "reports/paper/metrics.json").read_text())


def check_results(project, params, stages):
    """The stages wrote their outputs, and each run scored all the test images of its split."""
    for name, stage in stages_of(project):
        if name in stages:
            assert all((project / out).exists() for out in outputs_of(stage)), name
    found = metrics(project)
    assert {f"evaluate@{run}" for run in found} == {s for s in stages if kind(s) == "evaluate"}
    sections = ("comparators", "clusterings", "baselines", "prompts", "adapt")
    splits = {name: entry["split"] for s in sections for name, entry in params[s].items()}
    for run, scores in found.items():
        entry = params["runs"][run]
        assert scores["mae"] >= 0, run  # which also refuses NaN
        if splits[entry["model"]] in TESTED and "labels" not in entry:
            assert scores["n"] == TESTED[splits[entry["model"]]], run


def test_every_kind_of_stage_and_every_reader_runs(tmp_path, monkeypatch, clip):
    project, params = paper_project(tmp_path, monkeypatch, clip)
    stages = one_of_each(project)
    run_in_process(project, stages.__contains__)
    check_results(project, params, stages)
    data = project / "data/paper"
    manifests = pd.concat(map(pd.read_parquet, data.glob("datasets/*/manifest.parquet")))
    assert set(manifests["source"]) == set(params["sources"]["images"])
    labels = pd.read_parquet(data / "labels/balanced/given.parquet")
    assert (labels["problem"] == "not in the published list").sum() == 5
    aadb = orderlearn.load(project / "models/paper/aadb").card
    assert aadb.reference_table().in_use(aadb.rule.per_class, aadb.rule.total).sum() == 112


@pytest.mark.paper
def test_every_entry_runs_and_fills_the_papers_tables(tmp_path, monkeypatch, clip):
    project, params = paper_project(tmp_path, monkeypatch, clip)
    run_in_process(project)
    check_results(project, params, set(ancestors(project)))
    report, data = project / "reports/paper", project / "data/paper"
    tables = {path.stem: path.read_text("utf-8") for path in report.glob("tables/*.md")}
    theirs = {name for name in tables if name.startswith("table_")} | {"rules", "other_tasks"}
    assert {f"table_{number}" for number in [*range(1, 10), "s1", "s3", "s4", "s5"]} < theirs
    assert {"table_s2_shots", "table_s2_shift"} < theirs
    assert {name for name in theirs if "– (" in tables[name]} == set()
    assert "Not run" not in (report / "index.html").read_text("utf-8")
    drawn = {path.stem for path in report.glob("*/*.png")}
    assert {f"figure_{number}" for number in [*range(3, 10), "s1", "s2", "s3", "s4"]} < drawn
    assert orderlearn.load(project / "models/paper/fgnet_lopo").card.rule.allows_posterior
    thirds = pd.read_parquet(data / "splits/morph_b/rows.parquet").groupby(["fold", "side"]).size()
    assert thirds.tolist() == [32, 16, 32, 16]
    for name, leaks in {"morph_c": True, "morph_exclusive": False}.items():
        assert pd.read_parquet(data / f"splits/{name}/rows.parquet")["leaked_person"].any() == leaks


def test_a_user_with_only_some_datasets_is_told_what_they_can_run(tmp_path, monkeypatch):
    project, _ = paper_project(tmp_path, monkeypatch, "a CLIP model")
    shutil.rmtree(tmp_path / "mirror/MORPH")
    with pytest.raises(orderlearn.UserError, match=r"aadb: aadb"):
        repro(project, None, ["morph"])
    run_in_process(project, lambda stage: stage.endswith("@aadb") or stage == "report")
    assert set(metrics(project)) == {"aadb"}
