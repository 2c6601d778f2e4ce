"""Two CPU processes, through `dvc repro`."""

import shutil

import numpy as np
import pytest
import transformers

from orderlearn.core.settings import read_yaml
from orderlearn.models.outcomes import Outcomes
from tests.support.interruptions import drafts, has_ended, paused, wait_until
from tests.support.language import random_model
from tests.support.projects import command, contents, set_param, write_params

pytestmark = pytest.mark.slow

TWO = {"ORDERLEARN_LAUNCHER": "torchrun --nproc-per-node 2 --master-addr 127.0.0.1"}
AGAIN = ("dvc", "repro", "--single-item", "--force")


@pytest.fixture
def project(unbroken, tmp_path):
    return shutil.copytree(unbroken, tmp_path / "project")


def test_embedding_is_shared_out_and_gives_the_same_bytes(project, unbroken):
    done = command(project, *AGAIN, "embed@scenes", PYTHONPATH="hook", **TWO)
    assert len(drafts(done)) == 10
    features = "data/demo/features/scenes"
    assert contents(project / features) == contents(unbroken / features)


def test_training_matches_one_process(project):
    # Without batch normalisation, whose statistics are each process's own.
    config = transformers.ViTConfig(
        hidden_size=32, intermediate_size=64, num_attention_heads=2, num_hidden_layers=2
    )
    config.update({"image_size": 32, "patch_size": 8})
    transformers.ViTModel(config).save_pretrained(project / "vit")
    transformers.ViTImageProcessor().save_pretrained(project / "vit")
    pixels = {"dataset": "scenes", "encoder": "vit", "size": 32, "depths": 1, "trained": True}
    set_param(project, "embed", pixels=pixels)
    set_param(project, "pretrain", lr=1e-3)
    set_param(project, "select_references", rounds=0, keep=100)
    trial = project / "data/demo/trained/order/seed0_fold0"

    command(project, "dvc", "repro", "select_references@order")
    one = np.sort(Outcomes.load(trial).values, 1)
    command(project, *AGAIN, "pretrain@order", "select_references@order", **TWO)
    two = np.sort(Outcomes.load(trial).values, 1)
    assert one.std((0, 1)).max() > 0.03  # it has learnt something
    np.testing.assert_allclose(two, one, atol=0.01)


def test_killed_training_resumes_to_the_same_bytes(project):
    stage, out = "cluster_chains@two", project / "data/demo/trained/two"
    command(project, *AGAIN, stage, **TWO)
    expected = contents(out)
    with paused(project, [*AGAIN, stage], 8, **TWO) as (_, worker):
        pass
    wait_until(lambda: has_ended(worker))
    assert not out.exists()
    assert len(drafts(command(project, *AGAIN, stage, PYTHONPATH="hook", **TWO))) == 4
    assert contents(out) == expected


def test_prompts_and_their_encoder_train_on_two_processes_and_resume(project):
    clip = {"encoder": random_model("clip", project / "clip"), "size": 32, "depths": 1}
    set_param(project, "embed", clip={"dataset": "scenes", "trained": True, **clip})
    entry = {"features": "clip", "split": "scenes", "method": "ordinalclip", "template": "a {}"}
    entry |= {"epochs": 2, "batch": 16, "min_steps": 0, "tower_steps": 5}
    params = read_yaml(project / "params.yaml")
    write_params(project, params | {"prompts": {"words": entry}})
    stage, out = "prompt@words", project / "data/demo/trained/words"
    whole = drafts(command(project, "dvc", "repro", stage, PYTHONPATH="hook", **TWO))
    expected = contents(out)
    with paused(project, [*AGAIN, stage], 4, **TWO) as (_, worker):
        pass
    wait_until(lambda: has_ended(worker))
    assert drafts(command(project, *AGAIN, stage, PYTHONPATH="hook", **TWO)) == whole[3:]
    assert contents(out) == expected
