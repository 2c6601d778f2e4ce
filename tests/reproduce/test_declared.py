"""dvc.yaml declares every module that a stage imports. `run_in_process` checks the params."""

import ast

import pytest

from orderlearn.core.settings import read_yaml
from tests.support.projects import ROOT

STAGES = {
    name: stage.get("do", stage) for name, stage in read_yaml(ROOT / "dvc.yaml")["stages"].items()
}


def imported(path, found):
    """Every file of the project that `path` can import, at once or later."""
    if path in found:
        return found
    found.add(path)
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0
            names = [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        for name in names:
            if (module := ROOT / (name.replace(".", "/") + ".py")).is_file():
                imported(module, found)
    return found


@pytest.mark.parametrize("name", STAGES)
def test_every_module_is_declared(name):
    assert STAGES[name]["cmd"].split()[:3] == ["python", "-m", f"stages.{name}"]
    deps = [ROOT / dep for dep in STAGES[name]["deps"] if not dep.startswith(("data/", "$"))]
    assert [dep for dep in deps if not dep.exists()] == []
    modules = imported(ROOT / "stages" / f"{name}.py", set())
    assert [m for m in modules if not any(m.is_relative_to(dep) for dep in deps)] == []


@pytest.mark.parametrize("name", STAGES)
def test_every_path_in_a_command_is_declared(name):
    stage = STAGES[name]
    paths = {word for word in stage["cmd"].split() if word.startswith(("data/", "models/"))}
    # Downloads are checked by their hashes, and the report is given the folder above its inputs.
    outs = [out if isinstance(out, str) else next(iter(out)) for out in stage["outs"]]
    assert paths - {*stage["deps"], *outs} <= {"data/sources", "data/${preset}"}


def test_the_packages_that_stages_pass_through_hold_no_code():
    for path in [ROOT / "stages/__init__.py", *(ROOT / "orderlearn").glob("*/**/__init__.py")]:
        if path.parent.name not in ("api", "cli"):
            assert len(ast.parse(path.read_text(encoding="utf-8")).body) == 1, path
