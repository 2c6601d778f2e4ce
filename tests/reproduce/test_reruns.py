"""With real DVC: only what changed runs again. Each test leaves the project up to date."""

import json
from pathlib import Path

import pytest

from orderlearn.core.settings import read_yaml
from tests.support.projects import command, edit, new_project, ran, set_param, tiny_params

TRAINING = {"pretrain@order", "select_references@order"}


def repro(project):
    return ran(command(project, "dvc", "repro"))


def metrics(project):
    return json.loads((project / "reports/demo/metrics.json").read_text())


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = new_project(tmp_path_factory.mktemp("a project"), tiny_params())
    command(folder, "git", "init")
    done = command(folder, "python", "-m", "orderlearn", "repro")
    assert len(ran(done)) == 12
    assert done.stdout.rstrip().endswith(str(Path("reports/demo/index.html")))
    return folder


def test_a_second_run_does_nothing(project):
    assert repro(project) == set()


def test_dvc_shows_the_metrics_and_plots(project):
    assert "order.mae" in command(project, "dvc", "metrics", "show").stdout
    assert "index.html" in command(project, "dvc", "plots", "show").stdout


def test_a_plotting_edit_reruns_only_the_report(project):
    plotting = [
        p for p in (project / "orderlearn/report").rglob("*.py") if "matplotlib" in p.read_text()
    ]
    assert plotting
    for path in plotting:
        path.write_text(path.read_text() + "# edited\n")
    assert repro(project) == {"report"}


def test_an_evaluation_parameter_trains_nothing(project):
    set_param(project, "evaluate", votes="hard", per_class=1)
    assert repro(project) == {"check", "evaluate@order", "evaluate@mv", "report"}


def test_tau_aligns_and_embeds_nothing(project):
    set_param(project, "pretrain", tau=0.2)
    assert repro(project) == {"check", *TRAINING, "evaluate@order", "report"}


def test_an_edit_to_a_method_aligns_and_embeds_nothing(project):
    edit(
        project / "orderlearn/methods/order/network.py",
        'reduction="sum") / pairs',
        'reduction="sum") / 2',
    )
    assert repro(project) == {*TRAINING, "evaluate@order", "report"}


def test_training_again_with_the_same_seed_gives_the_same_bytes(project):
    done = command(project, "dvc", "repro", "--force", "--single-item", *sorted(TRAINING))
    assert ran(done) == TRAINING
    assert repro(project) == set()


def test_a_bad_parameter_stops_everything_before_any_work(project):
    before = (project / "params.yaml").read_text()
    set_param(project, "embed", scenes={"dataset": "scenes", "encoder": "small", "size": 48})
    set_param(project, "evaluate", vots="hard")
    done = command(project, "dvc", "repro", check=False)
    (project / "params.yaml").write_text(before)
    assert done.returncode and ran(done) == {"check"}
    assert "Error: evaluate.vots: unknown key; did you mean votes?" in done.stderr
    assert "Traceback" not in done.stderr
    assert repro(project) <= {"check"}


def test_one_study_runs_alone_and_never_reports_another_s_outdated_result(project):
    set_param(project, "baseline", epochs=3)
    done = command(project, "python", "-m", "orderlearn", "repro", "--study", "a")
    assert ran(done) == {"check", "report"}
    assert set(metrics(project)) == {"order"}
    assert repro(project) >= {"baseline@mv", "report"}
    assert set(metrics(project)) == {"order", "mv"}


def test_switching_preset_keeps_edits_and_recomputes_nothing(project):
    edited = (project / "params.yaml").read_text()
    switch = ("python", "-m", "orderlearn", "repro", "--preset")
    done = command(project, *switch, "public", "--study", "utkk", check=False)
    assert "did you mean utk?" in done.stderr
    assert read_yaml(project / "params.yaml")["preset"] == "public"
    assert ran(command(project, *switch, "demo")) == set()
    assert (project / "params.yaml").read_text() == edited
