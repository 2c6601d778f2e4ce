"""Fitting, saving, loading and predicting on a GPU, through the public API."""

import os
import subprocess
import sys
from io import StringIO
from pathlib import Path

import pandas as pd
import pytest
import torch

import orderlearn
from tests.cuda.tables import draw_scenes
from tests.support.language import random_model

ROOT = Path(__file__).parents[2]
RELEASED = sorted(path.parent for path in ROOT.glob("tests/api/format_*/*/model.json"))

SMALL = {"encoder": "small", "size": 48}
WORDS = {"encoder": "clip", "size": 32, "template": "a {} scene.", "lr": 3e-3}
METHODS = {
    name: SMALL | {"method": name} for name in ("order", "mv", "dex", "or_cnn", "mwr", "gol")
}
METHODS |= {name: WORDS | {"method": name} for name in ("ordinalclip", "l2rclip_i", "l2rclip")}
CASES = {
    **METHODS,
    **{f"{name}_end_to_end": case | {"end_to_end": True} for name, case in METHODS.items()},
    "zero_shot": WORDS | {"method": "zero_shot"},
    "faces": SMALL | {"faces": True},
    "chains_by_group": SMALL | {"chains": "group"},
    "clustered_chains": SMALL | {"chains": 2},
    "siglip": {"encoder": "siglip", "size": 32},
    # With 256 tokens, attention runs in several blocks, and the position embeddings are resized.
    "siglip_end_to_end": {"encoder": "siglip", "size": 128, "end_to_end": True, "lr": 1e-3},
}


@pytest.fixture(scope="module")
def encoders(tmp_path_factory):
    return {kind: random_model(kind, tmp_path_factory.mktemp(kind)) for kind in ("clip", "siglip")}


@pytest.mark.parametrize("name", CASES)
def test_a_model_learns_on_the_gpu_and_predicts_alike_on_a_cpu(name, request, tmp_path):
    labels, model = fit(name, request, tmp_path / "model")
    scores = model.scores["validation"]
    if name != "zero_shot":  # which learns nothing, and the encoder's weights are random
        assert scores["mae"] < 0.8 * scores["median_mae"]
    on_gpu = model.predict(labels.parent)
    loaded = orderlearn.load(tmp_path / "model")
    pd.testing.assert_frame_equal(loaded.predict(labels.parent), on_gpu)
    assert_alike(on_gpu, predict_on_cpu(tmp_path / "model", labels), labels)


@pytest.mark.parametrize("name", CASES)
def test_a_seed_gives_the_same_weights(name, request, tmp_path):
    for run in ("first", "second"):
        fit(name, request, tmp_path / run, epochs=10)
    first, second = (tmp_path / run / "weights.safetensors" for run in ("first", "second"))
    same = first.read_bytes() == second.read_bytes()
    assert same


def test_adapt_compare_and_evaluate(request, scenes, tmp_path):
    _, model = fit("order", request, tmp_path / "model")
    assert model.compare(scenes.parent / "20.jpg", scenes.parent / "0.jpg").answer == "higher"
    adapted = model.adapt(draw_scenes(tmp_path / "few", range(300, 363)), tmp_path / "adapted")
    scores = adapted.evaluate(draw_scenes(tmp_path / "fresh", range(400, 505)))
    assert scores["mae"] < 0.5 * scores["median_mae"]
    on_cpu = predict_on_cpu(tmp_path / "adapted", scenes)
    assert_alike(adapted.predict(scenes.parent), on_cpu, scenes)


@pytest.mark.parametrize("folder", RELEASED, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_released_models_predict_what_they_did_on_a_cpu(folder):
    expected = pd.read_csv(folder.with_suffix(".csv"))
    images = [ROOT / "tests/api/format_1" / image for image in expected["image"]]
    found = orderlearn.load(folder).predict(images)
    columns = ["estimate", "low", "high"]
    pd.testing.assert_frame_equal(found[columns], expected[columns], check_dtype=False, atol=0.05)


def fit(name, request, out, **changes):
    options = CASES[name] | changes
    if options["encoder"] != "small":
        options["encoder"] = request.getfixturevalue("encoders")[options["encoder"]]
    labels = request.getfixturevalue("portraits" if options.get("faces") else "scenes")
    before = gpu_allocations()
    model = orderlearn.fit(labels, out, **options)
    assert gpu_allocations() > before
    return labels, model


def gpu_allocations():
    return torch.cuda.memory_stats().get("allocation.all.allocated", 0)


def predict_on_cpu(model, labels):
    """In a process that sees no GPU, and no features that the GPU has cached."""
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": "", "ORDERLEARN_CACHE": "off"}
    command = [sys.executable, "-m", "orderlearn", "predict", model, labels.parent]
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return pd.read_csv(StringIO(done.stdout))


def assert_alike(on_gpu, on_cpu, labels):
    """Estimates are ranks, so rounding moves an image that lies between two by a whole step.

    The mean difference must stay under 1% of the labels' range, and 99% of them within 10% of it.
    """
    known = pd.read_csv(labels)["label"]
    differences = (on_gpu["estimate"] - on_cpu["estimate"]).abs() / (known.max() - known.min())
    print(
        f"{(differences == 0).mean():.1%} of the estimates are equal. As shares of the range, the "
        f"mean difference is {differences.mean():.2%} and the largest {differences.max():.2%}."
    )
    assert differences.notna().mean() > 0.95
    assert differences.mean() < 0.01
    assert differences.quantile(0.99) <= 0.1
