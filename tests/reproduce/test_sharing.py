"""Sweeps and remotes, with the commands that docs/long-runs.md gives."""

import json
import shutil

import pytest

from orderlearn import UserError
from orderlearn.reproduce import publish
from tests.support.projects import command, contents, edit, ran

pytestmark = pytest.mark.slow

WHO = {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in {"NAME": "test", "EMAIL": "test@example.invalid"}.items()
}


@pytest.fixture
def project(unbroken, tmp_path):
    project = shutil.copytree(unbroken, tmp_path / "project")
    command(project, "git", "init")
    command(project, "dvc", "config", "--local", "--unset", "core.no_scm")
    command(project, "dvc", "remote", "add", "--default", "store", str(tmp_path / "store"))
    command(project, "git", "add", ".")
    command(project, "git", "commit", "-m", "A run", **WHO)
    return project


def test_a_second_clone_pulls_models_and_reports_but_no_face(project, tmp_path):
    command(project, "dvc", "push")
    pushed = set(contents(tmp_path / "store").values())
    data = project / "data/demo"
    private = [*data.rglob("*.arrow"), *data.rglob("*.npy")]
    assert len(private) == 5
    private.append(data / "labels/scenes/given.parquet")
    assert not pushed & {path.read_bytes() for path in private}

    clone = tmp_path / "clone"
    command(tmp_path, "git", "clone", str(project), str(clone))
    command(clone, "dvc", "pull", "--allow-missing")
    for folder in ("models", "reports"):
        assert contents(clone / folder) == contents(project / folder)
    assert ran(command(clone, "dvc", "repro", "--allow-missing")) == set()
    assert not list(clone.rglob("*.arrow"))

    edit(project / "dvc.yaml", "&faces {push: false}", "&faces {push: true}")
    command(project, "dvc", "push")
    assert {path.read_bytes() for path in private} <= set(contents(tmp_path / "store").values())


def test_a_queued_sweep_trains_once_for_each_value_and_embeds_nothing(project):
    command(project, "dvc", "exp", "run", "--queue", "-S", "baseline.lr=1e-5,1e-2", **WHO)
    done = command(project, "dvc", "exp", "run", "--run-all", **WHO)
    assert ran(done) == {"check", "baseline@mv", "evaluate@mv", "report"}
    _, commit = json.loads(command(project, "dvc", "exp", "show", "--json").stdout)
    errors = {}
    for experiment in commit["experiments"]:
        data = experiment["revs"][0]["data"]
        lr = data["params"]["params.yaml"]["data"]["baseline"]["lr"]
        errors[lr] = data["metrics"]["reports/demo/metrics.json"]["data"]["mv"]["mae"]
    assert errors[1e-2] < errors[1e-5]


def test_only_a_committed_and_up_to_date_pipeline_is_published(project, monkeypatch):
    monkeypatch.setattr(publish, "PRESET", "demo")
    assert publish.checked_commit(project) in command(project, "git", "log").stdout
    edit(project / "orderlearn/methods/baselines/mean_variance.py", "= 0.2", "= 0.4")
    with pytest.raises(UserError, match="Commit your changes"):
        publish.checked_commit(project)
    command(project, "git", "commit", "--all", "-m", "An edit", **WHO)
    with pytest.raises(UserError, match=r"check.* out of date"):
        publish.checked_commit(project)
    command(project, "dvc", "repro", "check")
    with pytest.raises(UserError, match=r"baseline@mv.* out of date"):
        publish.checked_commit(project)
