import shutil

import pytest
from ruamel.yaml import YAML

from orderlearn import UserError
from orderlearn.core.settings import read_yaml
from orderlearn.reproduce.init import init
from orderlearn.reproduce.presets import use_preset
from orderlearn.reproduce.short_form import expanded_text
from tests.support.projects import ROOT, append, command, preset

SHORT = """
grids: {n: [1, 2], tau: {"05": 0.05}}
sources: {images: {fgnet: {path: my copy}}}
download: {faces: {images: [fgnet]}}
comparators:
  few_<n>_<tau>: {split: shots_<n>, tau: <tau>, hidden: [<n>], references: {rounds: <n>}}
studies:
  few:
    - few_<n>_05
    - hard: {model: few_1_05, votes: hard}
"""


def expanded(tmp_path, text):
    (tmp_path / "short.yaml").write_text(text)
    return YAML(typ="safe").load(expanded_text(tmp_path / "short.yaml", ROOT / "presets"))


def test_grids_studies_and_sources_are_written_out(tmp_path):
    params = expanded(tmp_path, SHORT)
    assert params["comparators"] == {
        "few_1_05": {"split": "shots_1", "tau": 0.05, "hidden": [1], "references": {"rounds": 1}},
        "few_2_05": {"split": "shots_2", "tau": 0.05, "hidden": [2], "references": {"rounds": 2}},
    }
    assert params["runs"] == {
        "few_1_05": {"study": "few", "model": "few_1_05"},
        "few_2_05": {"study": "few", "model": "few_2_05"},
        "hard": {"study": "few", "model": "few_1_05", "votes": "hard"},
    }
    fgnet = read_yaml(ROOT / "presets/shared/sources.yaml")["images"]["fgnet"]
    assert params["sources"] == {"images": {"fgnet": fgnet | {"path": "my copy"}}}


@pytest.mark.parametrize(
    ("addition", "message"),
    [
        ("    - few_<m>", "few_<m>: m is not in grids"),
        ("    - few_2_05", "few_2_05: two entries have this name"),
        ("  other: ch1", "studies.other: Input should be a valid list"),
        ("runs: {}", "both runs and studies"),
    ],
)
def test_a_mistake_in_the_short_form_is_named(tmp_path, addition, message):
    with pytest.raises(UserError, match=message):
        expanded(tmp_path, SHORT + addition)


def test_a_preset_with_explicit_runs_is_copied_with_its_comments(tmp_path):
    text = "preset: mine\nruns: {}  # none yet\n"
    (tmp_path / "presets").mkdir()
    (tmp_path / "presets/mine.yaml").write_text(text)
    use_preset(tmp_path, "mine")
    assert (tmp_path / "params.yaml").read_text() == text


def test_a_preset_that_was_copied_over_the_params_is_expanded_and_kept(tmp_path):
    init(tmp_path, "demo")
    params = shutil.copy(tmp_path / "presets/public.yaml", tmp_path / "params.yaml")
    append(params, "# My note")
    done = command(tmp_path, "python", "-m", "orderlearn", "repro", "--preset=public", "--no-run")
    assert read_yaml(params) == preset("public") and "differs" not in done.stderr
    assert "# My note" in (tmp_path / ".presets/short_form.1").read_text()
