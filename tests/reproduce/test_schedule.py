"""`orderlearn repro` runs the stages itself, and must leave DVC with nothing to do."""

import json

import pytest
from ruamel.yaml import YAML

from orderlearn.core.work import working_on
from orderlearn.reproduce.dvc_cli import allow_no_git
from orderlearn.reproduce.dvc_stages import open_stages
from orderlearn.reproduce.schedule import Schedule, StageFailedError
from tests.support.projects import command

# A stage logs its start and its end, and copies its input's first line.
STEP = """
import pathlib, sys, time
name, source = sys.argv[1:]
def log(word):
    with open("log", "a") as out:
        out.write(f"{word} {name}\\n")
log("start")
line = pathlib.Path(source).read_text().splitlines()[0]
assert line != f"break {name}"
for _ in range(600):
    if line != "meet" or name not in "bc" or open("log").read().count("start") == 3:
        break
    time.sleep(0.1)
pathlib.Path(name).write_text(line)
log("end")
"""
INPUTS = {"a": "input", "b": "a", "c": "a", "d": "b"}


@pytest.fixture
def project(tmp_path):
    (tmp_path / ".dvc").mkdir()
    allow_no_git(tmp_path)
    (tmp_path / "step.py").write_text(STEP)
    stages = {
        name: {"cmd": f"python step.py {name} {source}", "deps": [source], "outs": [name]}
        for name, source in INPUTS.items()
    }
    YAML().dump({"stages": stages}, tmp_path / "dvc.yaml")
    return tmp_path


def run(project, text, alone=""):
    (project / "input").write_text(text)
    (project / "log").write_text("")
    with open_stages(project) as stages:
        schedule = Schedule(stages, lambda name: 3600, lambda name: name in alone)
        schedule.workers.count = 2
        schedule.expect(list(INPUTS))
        schedule.run(list(INPUTS))
    return (project / "log").read_text().splitlines()


def started(log):
    return {line[-1] for line in log if line.startswith("start")}


def test_independent_stages_run_together_and_dvc_agrees_with_the_result(project, capsys):
    log = run(project, "meet")
    assert log[:2] == ["start a", "end a"] and set(log[2:4]) == {"start b", "start c"}
    assert log.index("end b") < log.index("start d")
    assert "[1/4] Running stage 'a', with about 2.0 hours to go" in capsys.readouterr().out
    assert json.loads(command(project, "dvc", "status", "--json").stdout) == {}
    assert run(project, "meet") == []


def test_a_stage_that_needs_the_machine_has_it_to_itself(project):
    log = run(project, "one", alone="c")
    assert log[log.index("start c") - 1 :][:3] == ["end b", "start c", "end c"]


def test_equal_outputs_stop_a_rerun_and_earlier_ones_come_from_the_cache(project):
    run(project, "one")
    assert started(run(project, "one\nanother line")) == {"a"}
    assert started(run(project, "two")) == set(INPUTS)
    assert run(project, "one") == [] and (project / "d").read_text() == "one"


def test_a_failure_keeps_the_finished_stages_and_starts_no_further_one(project):
    with pytest.raises(StageFailedError, match=r"^b$"):
        run(project, "break b")
    assert set(json.loads(command(project, "dvc", "status", "--json").stdout)) == {"b", "d"}


def test_the_checkpoints_of_an_output_that_was_not_recorded_are_kept(project):
    stages = {"a": {"cmd": "python step.py a input", "deps": ["input"], "outs": ["a"]}}
    stages["b"] = {"cmd": "unused", "outs": ["data/demo/trained/b"]}
    YAML().dump({"stages": stages}, project / "dvc.yaml")
    (project / "input").write_text("one")
    with open_stages(project) as found:
        assert not found.restore("b")
        with working_on(project / "data/demo/trained/b", lambda: "key", keep=True) as work:
            (work.checkpoints / "loop0.pt").touch()
        (project / "a").write_text("one")
        found.record("a")
    with open_stages(project):
        assert (work.checkpoints / "loop0.pt").exists()
