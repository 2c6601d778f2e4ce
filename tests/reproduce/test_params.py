import re

import pytest

from orderlearn import UserError
from orderlearn.core.settings import read_yaml
from orderlearn.reproduce.dvc_stages import open_stages
from orderlearn.reproduce.init import init
from orderlearn.reproduce.plan import Plan
from orderlearn.reproduce.presets import use_preset
from tests.support.projects import ROOT, new_project, preset, stages_of


@pytest.mark.parametrize("name", ["demo", "public", "paper"])
def test_each_preset_is_valid_and_dvc_can_build_its_graph(name, tmp_path):
    plan = Plan(preset(name))
    init(tmp_path, name)
    with open_stages(tmp_path) as found:
        stages, graph = [stage for stage, _ in stages_of(tmp_path)], found.graph
    assert list(graph) == stages
    assert all(stages.index(first) < stages.index(then) for first, then in graph.edges)
    assert (stages[0], stages[-1]) == ("check", "report")
    assert {f"evaluate@{run}" for run in plan.runs} < set(stages)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("pretrain.epoch", 3, "pretrain.epoch: unknown key; did you mean epochs?"),
        ("pretrain.tau", -1, "pretrain.tau: Input should be greater than or equal to 0, not -1"),
        ("pretrain.lr", "fast", "pretrain.lr: Input should be a valid number"),
        (
            "download.faces.draw.peple",
            1,
            "download.faces.draw.peple: unknown key; did you mean people",
        ),
        ("pretrian", {}, "pretrian: unknown key; did you mean pretrain?"),
        ("comparators.ch1.scale", "log", "comparators.ch1.scale: Input should be 'arithmetic', "),
        ("comparators.ch1.references", {"rounds": 4}, "comparators.ch1.references.rounds"),
        ("comparators.ch1.split", "balance", "comparators.ch1.split: balance is not in sample"),
        ("comparators.ch1.features", "scenes", "features and split are of two datasets"),
        ("clusterings.kappa_10.init", "scenes", "its init has another split"),
        ("adapt.old_prints.init", "end_to_end", "the same encoder"),
        ("align.old_prints.faces", False, "aligned as its init's"),
        ("select_references.per_class", 4, "per_class is 4, but keep only 3"),
        ("baselines.mwr.tau", 0.3, "baselines.mwr.tau: unknown key"),
        ("baselines.dex.method", "dexx", "There is no method 'dexx'; did you mean dex?"),
        ("runs.ch1.labels", [69, 15], "runs.ch1.labels: should be [lowest, highest]"),
        ("runs.ch1.model", "ch11", "runs.ch1.model: ch11 is not in"),
        ("runs.ch1.per_class", 9, "runs.ch1.per_class: its model keeps only 3"),
        ("runs.a; rm", {"study": "a", "model": "ch1"}, "'a; rm': a name is"),
        ("baselines.ch1", {"features": "faces", "split": "balanced"}, "ch1: two entries"),
        ("sample.old_prints", {"dataset": "x", "folds": "subject", "exclusive": False}, "person"),
        ("download.faces.listed_only", True, "listed_only needs lists"),
        ("sample.balanced.published", "x", "labels and balanced need extend"),
    ],
)
def test_a_bad_key_or_value_gets_one_line_that_names_it(key, value, message):
    params = section = preset("demo")
    *parents, last = key.split(".")
    for parent in parents:
        section = section[parent]
    section[last] = value
    with pytest.raises(UserError, match=re.escape(message)) as raised:
        Plan(params)
    assert "\n" not in raised.value.message


def test_broken_yaml_gets_one_line(tmp_path):
    (tmp_path / "params.yaml").write_text("a: [1\nb: 2\n")
    with pytest.raises(UserError, match=r"^[^\n]*line 2[^\n]*$"):
        read_yaml(tmp_path / "params.yaml")


def test_no_edit_is_lost_when_params_were_reset_by_hand(tmp_path):
    init(tmp_path, "demo")
    params = tmp_path / "params.yaml"
    params.write_text("preset: demo\nedit: first\n")
    use_preset(tmp_path, "public")
    params.write_text("preset: demo\nedit: second\n")
    use_preset(tmp_path, "paper")
    kept = {read_yaml(path)["edit"] for path in (tmp_path / ".presets").glob("*/params.yaml")}
    assert kept == {"first", "second"}


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / ".gitignore").write_text("mine")
    with pytest.raises(UserError, match="gitignore"):
        init(tmp_path, "demo")
    assert [path.name for path in tmp_path.iterdir()] == [".gitignore"]


@pytest.mark.parametrize("name", ["demo", "public", "paper"])
def test_the_params_of_version_0_1_are_still_valid(name, tmp_path):
    params = read_yaml(ROOT / f"tests/reproduce/released/{name}.yaml")
    runs = Plan(params).runs
    with open_stages(new_project(tmp_path, params)) as stages:
        assert runs and {f"evaluate@{run}" for run in runs} < set(stages.graph)
