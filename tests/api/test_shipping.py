"""`distil` and `export`."""

import json
import shutil
import sys
from io import BytesIO

import numpy as np
import onnxruntime
import pandas as pd
import pytest
import torch
from PIL import Image

import orderlearn
from orderlearn import UserError
from orderlearn.methods.ridge.with_order import OrderAndRidge
from orderlearn.shipping import estimator
from tests.support.own_data import GRADES, SMALL, fruit_table
from tests.support.projects import ROOT, command

pytestmark = pytest.mark.slow

STUDENT = {"student": "small", "size": 48, "epochs": 40, "lr": 3e-3}


@pytest.fixture(scope="module")
def distilled(graded, fruit, tmp_path_factory):
    folder = tmp_path_factory.mktemp("distilled")
    orderlearn.load(graded).distil(fruit, folder, **STUDENT)
    return folder


def test_a_distilled_model_is_an_ordinary_one_with_fresh_intervals(distilled, unseen, tmp_path):
    model, ripe = orderlearn.load(distilled), next((unseen / "ripe").iterdir())
    assert model.scores["validation"]["n"] == 30
    scores = model.evaluate(unseen)
    assert scores["accuracy"] > 0.8 and scores["coverage"] > 75
    assert model.compare(ripe, next((unseen / "unripe").iterdir())).answer == "higher"
    model.adapt(unseen, tmp_path / "adapted")
    assert orderlearn.load(tmp_path / "adapted").predict(ripe)["estimate"][0] in GRADES[2:]


def test_a_test_folder_is_scored_and_not_imitated(graded, fruit, unseen, tmp_path):
    shutil.copytree(fruit, tmp_path / "train")
    shutil.copytree(unseen, tmp_path / "test")
    scores = orderlearn.load(graded).distil(tmp_path, **STUDENT | {"epochs": 5}).scores
    assert scores["test"]["n"] == 40


def test_without_labels_the_intervals_claim_nothing(graded, fruit, unseen, tmp_path, capsys):
    for file in [*fruit.rglob("*.jpg")][::3]:
        shutil.copy(file, tmp_path)
    model = orderlearn.load(graded)
    found = model.distil(tmp_path, **STUDENT).predict(unseen, keep_unfamiliar=True)
    assert set(zip(found["low"], found["high"], strict=True)) == {(GRADES[0], GRADES[-1])}
    assert not found.filter(like="p_").size and found["estimate"].nunique() > 2
    assert "Images a second" in capsys.readouterr().err
    with pytest.raises(UserError, match="at least 20 images"):
        model.distil([*tmp_path.glob("*.jpg")][:5], **STUDENT)


@pytest.mark.parametrize("name", ["graded", "distilled"])
def test_predict_imports_no_slow_library_that_it_does_not_need(name, fruit, request):
    words = "-m", "orderlearn", "predict", request.getfixturevalue(name), fruit / "ripe/003.jpg"
    done = command(ROOT, sys.executable, "-X", "importtime", *words)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    slow = {"transformers", "timm", "torchvision", "scipy", "sklearn", "matplotlib", "openpyxl"}
    assert ",ripe," in done.stdout and not imported & (slow | {"onnx", "flask", "cv2", "dvc"})


def with_a_share(model):
    line = {"knots": [20, 50, 80], "values": [10, 55, 85]}
    network = OrderAndRidge(model.card.with_changes(share=0.5, line=line))
    network.load_state_dict(model._network.state_dict())
    return orderlearn.Model(network.eval())


def with_posterior(model):
    form = {"similar": 2, "alike": 4, "prior": 0.5, "mean": True}
    model._network.card = model.card.with_changes(posterior=form)
    return model


KINDS = ["default", "distilled", "scores", "bands", "chains", "adapted", "posterior", "mv"]


@pytest.mark.parametrize("kind", KINDS)
def test_an_export_gives_what_predict_gives(kind, graded, distilled, fruit, unseen, tmp_path):
    def fit(**options):
        rows = pd.read_csv(fruit_table(fruit, tmp_path / "t.csv"))
        noise = np.random.default_rng(0).normal(0, 3, 150)
        return orderlearn.fit(rows.assign(label=10 * rows["label"] + noise), **SMALL | options)

    model = {
        "default": lambda: orderlearn.load(graded),
        "distilled": lambda: orderlearn.load(distilled),
        "scores": lambda: with_a_share(fit(epochs=30)),
        "bands": lambda: fit(method="ridge"),
        "chains": lambda: fit(chains=2, epochs=30, clustering={"iterations": 1}),
        "adapted": lambda: orderlearn.load(graded).adapt(unseen),
        "posterior": lambda: with_posterior(orderlearn.load(graded).adapt(unseen)),
        "mv": lambda: orderlearn.fit(
            fruit, order=GRADES, method="mv", balanced=True, end_to_end=True, epochs=9, **SMALL
        ),
    }[kind]()
    assert model.card.bands or kind != "bands"
    model.export(file := tmp_path / "model.onnx")
    assert str(ROOT).encode() not in file.read_bytes()
    session = onnxruntime.InferenceSession(file)
    about = session.get_modelmeta().custom_metadata_map
    side, grades = int(about["size"]), json.loads(about["grades"])
    expected = model.predict(unseen, keep_unfamiliar=True)
    pixels = np.stack([as_predict_reads(path, side, about) for path in expected["image"]])
    names, limit = ["estimate", "score", "low", "high"], 0.01 * np.ptp(json.loads(about["range"]))
    for name, found in zip(names, session.run(names, {"pixels": pixels}), strict=True):
        theirs = expected[name].map(grades.index) if grades and name != "score" else expected[name]
        assert (np.abs(found - theirs) <= limit).mean() >= (1 if name == "score" else 0.9), name


def as_predict_reads(path, side, about):
    stream, image = BytesIO(), Image.open(path).convert("RGB")
    image.resize((side, side)).save(
        stream, "JPEG", quality=int(about["jpeg_quality"]), subsampling=0
    )
    return np.asarray(Image.open(stream))


def test_what_cannot_be_exported_says_so_and_writes_nothing(graded, fruit, tmp_path, monkeypatch):
    model, file = orderlearn.load(graded), tmp_path / "model.onnx"
    with pytest.raises(UserError, match="method gol cannot be exported"):
        orderlearn.fit(fruit, order=GRADES, method="gol", epochs=1, **SMALL).export(file)
    with pytest.raises(UserError, match=r"\.onnx file"):
        model.export(tmp_path)
    monkeypatch.setattr(
        estimator, "_floats", lambda values: 2 * torch.tensor(np.array(values, "f"))
    )
    with pytest.raises(UserError, match="differs from predict's"):
        model.export(file)
    assert not [*tmp_path.iterdir()]
    file.write_text("mine")
    with pytest.raises(UserError, match="exists"):
        model.export(file)
