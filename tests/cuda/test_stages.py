"""The pipeline's checkpoints and its launcher on a GPU, through `dvc repro`."""

import os

import pytest

from tests.support.interruptions import drafts, has_ended, paused, small_project, wait_until
from tests.support.projects import command, contents

# `command` hides the GPUs unless it is told which to show.
GPU = {"CUDA_VISIBLE_DEVICES": os.environ.get("CUDA_VISIBLE_DEVICES", "0")}
AGAIN = ("dvc", "repro", "--single-item", "--force")
TRAINING, TRAINED = "pretrain@order", "data/demo/pretrained/order"


@pytest.fixture
def project(tmp_path):
    return small_project(tmp_path / "project")


def test_killed_training_resumes_to_the_same_bytes(project):
    unbroken = drafts(command(project, "dvc", "repro", TRAINING, PYTHONPATH="hook", **GPU))
    expected = contents(project / TRAINED)
    with paused(project, [*AGAIN, TRAINING], 6, **GPU) as (_, worker):
        pass
    wait_until(lambda: has_ended(worker))
    assert not (project / TRAINED).exists()
    resumed = drafts(command(project, *AGAIN, TRAINING, PYTHONPATH="hook", **GPU))
    assert resumed.count("loop0.pt") == unbroken.count("loop0.pt") - 5
    assert contents(project / TRAINED) == expected


@pytest.mark.parametrize(
    ("stage", "out"), [("embed@scenes", "data/demo/features/scenes"), (TRAINING, TRAINED)]
)
def test_one_process_under_torchrun_with_nccl_gives_the_same_bytes(project, stage, out):
    command(project, "dvc", "repro", stage, **GPU)
    expected = contents(project / out)
    launcher = "torchrun --nproc-per-node 1 --master-addr 127.0.0.1"
    nccl = {"NCCL_DEBUG": "INFO", "NCCL_SOCKET_IFNAME": "lo"}
    done = command(project, *AGAIN, stage, ORDERLEARN_LAUNCHER=launcher, **nccl, **GPU)
    assert "NCCL INFO" in done.stdout + done.stderr
    assert contents(project / out) == expected
