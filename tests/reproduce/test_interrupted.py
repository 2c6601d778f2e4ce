"""Stages are really killed, and then resume to the same bytes as an uninterrupted run."""

import os
import shutil
import signal

import pytest

from tests.support.interruptions import drafts, has_ended, paused, wait_until
from tests.support.projects import append, command, contents, edit, set_param

pytestmark = pytest.mark.slow

OUTPUTS = {
    "align@scenes": "data/demo/crops/scenes",
    "embed@scenes": "data/demo/features/scenes",
    "pretrain@order": "data/demo/pretrained/order",
    "cluster_chains@two": "data/demo/trained/two",
    "baseline@mv": "data/demo/trained/mv",
}
ALIGN_BY_HAND = ["python", "-m", "stages.align", "scenes"]
ALIGN_BY_HAND += ["data/demo/datasets/scenes/images.arrow", OUTPUTS["align@scenes"]]


@pytest.fixture
def project(unbroken, tmp_path):
    return shutil.copytree(unbroken, tmp_path / "project")


def again(stage):
    return ["dvc", "repro", "--single-item", "--no-run-cache", "--force", stage]


def assert_as_unbroken(project, unbroken, stage):
    assert contents(project / OUTPUTS[stage]) == contents(unbroken / OUTPUTS[stage])


# 120 images make 8 parts and 2 of degraded views, and an epoch has 5 steps.
@pytest.mark.parametrize(
    ("stage", "stop", "at", "left"),
    [
        ("align@scenes", signal.SIGTERM, 4, 5),
        ("embed@scenes", signal.SIGINT, 10, 1),
        ("pretrain@order", signal.SIGKILL, 8, 9),
        ("cluster_chains@two", signal.SIGKILL, 8, 4),  # in the second loop
        ("baseline@mv", signal.SIGINT, 24, 9),  # in the second seed
    ],
)
def test_a_killed_stage_goes_on_where_it_stopped(project, unbroken, stage, stop, at, left):
    shutil.rmtree(project / ".dvc/cache")  # or DVC would simply restore the output
    with paused(project, again(stage), at) as (dvc, _):
        os.killpg(dvc.pid, stop)
        assert dvc.wait() != 0
    assert not (project / OUTPUTS[stage]).exists()
    done = command(project, "dvc", "repro", "--single-item", stage, PYTHONPATH="hook")
    assert "Resuming" in done.stderr
    assert len(drafts(done)) == left
    assert_as_unbroken(project, unbroken, stage)


def test_an_output_that_dvc_failed_to_record_is_not_made_twice(project, unbroken):
    shutil.rmtree(project / ".dvc/cache")
    (project / ".dvc/cache").mkdir()
    (project / ".dvc/cache/files").touch()  # so that nothing can be cached
    stage = "pretrain@order"
    done = command(project, *again(stage), check=False, PYTHONPATH="hook")
    assert done.returncode and drafts(done)[-1] == "seed0_fold0"
    (project / ".dvc/cache/files").unlink()
    done = command(project, *again(stage), PYTHONPATH="hook")
    assert "Resuming" in done.stderr and drafts(done) == []
    assert_as_unbroken(project, unbroken, stage)
    command(project, *again("check"))
    assert not list(project.rglob("*.partial"))


@pytest.mark.parametrize("change", ["params", "data", "code"])
def test_a_checkpoint_of_other_work_is_not_resumed(project, change):
    with paused(project, again("align@scenes"), 4):
        pass
    if change == "params":
        set_param(project, "align", scenes={"size": 48})
    if change == "data":
        set_param(project, "download", scenes={"draw": {"scenes": 120, "seed": 5}})
    if change == "code":
        edit(project / "orderlearn/data/images/crops.py", "QUALITY = 95", "QUALITY = 90")
    done = command(project, "dvc", "repro", "align@scenes", PYTHONPATH="hook")
    assert len(drafts(done)) == 8


@pytest.mark.parametrize(
    ("file", "addition", "left"),
    [
        ("data/images/crops.py", "# A comment", 5),
        ("training/loop.py", "UNRELATED = 1", 5),
        ("data/images/crops.py", "RELATED = 1", 8),
    ],
)
def test_outside_dvc_a_checkpoint_is_kept_unless_its_own_code_changes(
    project, file, addition, left
):
    shutil.rmtree(project / "data/code")
    with paused(project, ALIGN_BY_HAND, 4):
        append(project / "orderlearn" / file, addition)
    assert len(drafts(command(project, *ALIGN_BY_HAND, PYTHONPATH="hook"))) == left


def test_edited_code_is_never_recorded_under_the_old_hash(project):
    append(project / "orderlearn/data/sampling/rectify.py", "EDITED = 1")
    done = command(project, *again("rectify@scenes"), check=False)
    assert done.returncode and "The code of rectify@scenes has changed" in done.stderr
    command(project, "dvc", "repro", "--single-item", "check", "rectify@scenes")


def test_a_second_run_is_refused_and_a_stage_ends_with_dvc(project, unbroken):
    params, stage = (project / "params.yaml").read_text(), "align@scenes"
    rivals = {
        "is busy": again(stage),
        "Another run is writing": ALIGN_BY_HAND,
        # If this one fails, DVC's messages have changed: see `is_running` in reproduce/dvc_cli.py.
        "DVC is running": ["python", "-m", "orderlearn", "repro", "--preset=public", "--no-run"],
    }
    with paused(project, again(stage), 4) as (dvc, worker):
        for message, words in rivals.items():
            done = command(project, *words, check=False)
            assert done.returncode and message in done.stderr
        dvc.kill()
        dvc.wait()
        wait_until(lambda: has_ended(worker))
    assert (project / "params.yaml").read_text() == params
    assert len(drafts(command(project, *again(stage), PYTHONPATH="hook"))) == 5
    assert_as_unbroken(project, unbroken, stage)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_stage_ends_with_the_command(project, stop):
    set_param(project, "align", scenes={"size": 48})
    with paused(project, ["python", "-m", "orderlearn", "repro"], 4) as (repro, worker):
        repro.send_signal(stop)
        assert repro.wait() != 0
        wait_until(lambda: has_ended(worker))
    assert not (project / OUTPUTS["align@scenes"]).exists()


@pytest.mark.parametrize("stage", ["align@scenes", "embed@scenes", "pretrain@order"])
def test_a_full_disk_leaves_no_output_and_is_named(project, unbroken, stage):
    # A limit on a file's size makes writes fail as a full disk does, and needs no privilege.
    (project / "full").mkdir()
    (project / "full/sitecustomize.py").write_text(
        "import os, resource\n"
        "if 'DVC_STAGE' in os.environ:\n"
        "    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))\n"
    )
    done = command(project, *again(stage), check=False, PYTHONPATH="full")
    assert done.returncode and "File too large" in done.stderr and "Traceback" not in done.stderr
    assert not (project / OUTPUTS[stage]).exists()
    command(project, *again(stage))
    assert_as_unbroken(project, unbroken, stage)


def test_a_loss_that_becomes_nan_leaves_no_model(project):
    set_param(project, "pretrain", lr=1e30)
    done = command(project, *again("pretrain@order"), check=False)
    assert done.returncode and "Try a lower lr" in done.stderr and "Traceback" not in done.stderr
    assert not (project / OUTPUTS["pretrain@order"]).exists()


def test_a_lost_lock_file_is_made_again_without_any_work(project, unbroken):
    (project / "dvc.lock").unlink()
    assert "Running stage" not in command(project, "dvc", "repro").stdout
    assert contents(project / "models") == contents(unbroken / "models")
