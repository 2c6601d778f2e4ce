"""dvc.yaml declares all that a stage uses. `run_in_process` checks the same for the params."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from orderlearn.core.settings import read_yaml
from orderlearn.reproduce.code_hash import stage_files
from tests.support.projects import ROOT, command, outputs_of

pytestmark = pytest.mark.slow

STAGES = {
    name: stage.get("do", stage) for name, stage in read_yaml(ROOT / "dvc.yaml")["stages"].items()
}
HASHED = [name for name in STAGES if name != "check"]  # That one depends on all the source.


@pytest.mark.parametrize("name", HASHED)
def test_every_file_that_a_stage_really_uses_is_in_its_hash(name, unbroken, tmp_path):
    project = unbroken
    if not (project / f"used/stages.{name}").exists():  # The small project has no such entry.
        project = shutil.copytree(unbroken, tmp_path / "project")
        command(project, "python", "-m", f"stages.{name}", "--help", PYTHONPATH="used")
    files = map(Path, (project / f"used/stages.{name}").read_text().splitlines())
    used = {file.relative_to(project) for file in files if file.is_relative_to(project)}
    used = {file for file in used if file.parts[0] in ("orderlearn", "stages")}
    entries = [SimpleNamespace(method="mv")] if name in ("baseline", "report") else []
    hashed = {file.relative_to(ROOT) for file in stage_files(name, *entries)}
    assert Path(f"stages/{name}.py") in used
    assert used - hashed == set()


@pytest.mark.parametrize("name", HASHED)
def test_each_stage_depends_on_its_own_hash(name):
    assert STAGES[name]["cmd"].split()[:3] == ["python", "-m", f"stages.{name}"]
    assert STAGES[name]["deps"][0] in (f"data/code/{name}", f"data/code/{name}@${{key}}")


@pytest.mark.parametrize("name", STAGES)
def test_every_path_in_a_command_is_declared(name):
    stage = STAGES[name]
    paths = {word for word in stage["cmd"].split() if word.startswith(("data/", "models/"))}
    # Downloads are checked by their hashes, and the report is given the folder above its inputs.
    assert paths - {*stage["deps"], *outputs_of(stage)} <= {"data/sources", "data/${preset}"}
