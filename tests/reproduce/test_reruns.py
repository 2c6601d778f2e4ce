"""With real DVC: only what changed runs again. Each test leaves the project up to date."""

import contextlib
import json
import os
import re
from pathlib import Path

import pytest

from orderlearn.core.settings import read_yaml
from tests.support.projects import (
    ROOT,
    append,
    command,
    edit,
    install_method,
    new_project,
    ran,
    set_param,
    tiny_params,
)

pytestmark = pytest.mark.slow

TRAINING = {"pretrain@order", "select_references@order"}


def repro(project):
    return ran(command(project, "dvc", "repro"))


@contextlib.contextmanager
def undone(project, *files):
    """Undo the block's edits to these files, and have DVC notice."""
    before = {file: (project / file).read_bytes() for file in files}
    yield [project / file for file in files]
    for file, content in before.items():
        (project / file).write_bytes(content)
    command(project, "dvc", "repro", "check")


def outdated(project):
    """Return the stages that DVC would rerun for their own changes, without running them."""
    command(project, "dvc", "repro", "check")
    return set(json.loads(command(project, "dvc", "status", "--json").stdout))


def metrics(project):
    return json.loads((project / "reports/demo/metrics.json").read_text())


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    params = tiny_params()
    params["baselines"]["dex"] = params["baselines"]["mv"] | {"method": "dex"}
    folder = new_project(tmp_path_factory.mktemp("a project"), params)
    command(folder, "git", "init")
    done = command(folder, "python", "-m", "orderlearn", "repro")
    assert len(ran(done)) == 13
    assert done.stdout.rstrip().endswith(str(Path("reports/demo/index.html")))
    return folder


def test_a_second_run_does_nothing(project):
    assert repro(project) == set()


def test_dvc_shows_the_metrics_and_plots(project):
    assert "order.mae" in command(project, "dvc", "metrics", "show").stdout
    assert "index.html" in command(project, "dvc", "plots", "show").stdout


def test_editing_comments_and_docstrings_reruns_only_the_check(project):
    for path in [*project.glob("orderlearn/**/*.py"), *project.glob("stages/*.py")]:
        source = re.sub(r'(?m)^( *"""(?=\w))', r"\1Edited. ", path.read_text("utf-8"))
        path.write_text(f"# A comment\n{source}", "utf-8")
    assert repro(project) == {"check"}


def test_editing_the_page_s_template_affects_only_the_report(project):
    (page,) = project.glob("orderlearn/**/page.html")
    with undone(project, page):
        append(page, "<p>Edited</p>")
        assert outdated(project) == {"report"}


def test_editing_a_helper_affects_every_stage_that_uses_it(project):
    with undone(project, "orderlearn/training/loop.py") as (loop,):
        append(loop, "EDITED = 1")
        # The report counts the code of the methods that it shows.
        assert outdated(project) - {"report"} == {*TRAINING, "baseline@mv", "baseline@dex"}


def test_editing_the_loss_of_mv_reruns_no_other_method(project):
    loss = project / "orderlearn/methods/baselines/mean_variance.py"
    edit(loss, "MEAN_WEIGHT = 0.2", "MEAN_WEIGHT = 0.4")
    assert repro(project) == {"check", "baseline@mv", "evaluate@mv", "report"}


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
    assert repro(project) == {"check", *TRAINING, "evaluate@order", "report"}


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


def test_the_installed_command_runs_methods_from_the_project_s_copy_and_from_packages(
    project, tmp_path
):
    method = "from orderlearn.methods.baselines.dex import Dex\nclass Mine(Dex): pass\n"
    (project / "orderlearn/methods/baselines/mine.py").write_text(method)
    line = '    "mine": "orderlearn.methods.baselines.mine:Mine",\n'
    edit(project / "orderlearn/methods/registry.py", '    "mv":', line + '    "mv":')
    install_method(tmp_path, "theirs", f"from . import helper\n{method}", helper="")
    names = ("mine", "theirs")
    data = {"features": "scenes", "split": "scenes"}
    set_param(project, "baselines", **{name: data | {"method": name} for name in names})
    set_param(project, "runs", **{name: {"study": "b", "model": name} for name in names})

    def installed_command():
        # With -P, Python imports the checkout, as an installed command would, and not the copy.
        words = ("python", "-P", "-m", "orderlearn", "repro")
        return ran(command(project, *words, PYTHONPATH=f"{ROOT}{os.pathsep}{tmp_path}"))

    new = {f"{stage}@{name}" for stage in ("baseline", "evaluate") for name in names}
    assert installed_command() == {"check", *new, "report"}
    append(tmp_path / "theirs/helper.py", "EDITED = 1")
    assert installed_command() == {"check", "baseline@theirs", "report"}
