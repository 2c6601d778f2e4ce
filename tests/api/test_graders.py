"""What people who grade images need: probabilities, agreement, folds and doubtful labels."""

import json
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.metrics import accuracy_score, cohen_kappa_score

import orderlearn
from orderlearn import UserError
from orderlearn.api import options, validating
from orderlearn.data.datasets.drawing import draw_face, draw_scene
from orderlearn.encoders.settings import EncoderSettings
from tests.support.own_data import GRADES, SMALL, fruit_table

pytestmark = pytest.mark.slow

RIDGE = SMALL | {"method": "ridge"}


@pytest.mark.parametrize("method", [None, "mv"])
def test_each_grade_has_a_probability(fruit, unseen, tmp_path, method):
    model = orderlearn.fit(fruit, order=GRADES, method=method, **SMALL)
    (tmp_path / "bad.jpg").touch()
    found = model.predict([unseen, tmp_path])
    p = found[[f"p_{grade}" for grade in GRADES]]
    assert p[:-1].sum(axis=1).to_numpy() == pytest.approx(1, abs=1e-3) and p[-1:].isna().all().all()
    assert (p[:-1].idxmax(axis=1).str[2:] == found["estimate"][:-1]).mean() > 0.9


@pytest.mark.parametrize(
    ("grades", "each", "subjects"), [(2, 5, False), (2, 15, True), (3, 8, True)]
)
def test_few_images_or_subjects_never_turn_the_order_round(
    fruit, unseen, tmp_path, grades, each, subjects
):
    rows = pd.read_csv(fruit_table(fruit, tmp_path / "t.csv")).query(f"1 <= label <= {grades}")
    rows = rows.groupby("label").head(each)
    model = orderlearn.fit(rows.assign(subject=rows["label"]) if subjects else rows, **RIDGE)
    fresh = pd.read_csv(fruit_table(unseen, tmp_path / "u.csv")).query(f"1 <= label <= {grades}")
    found = model.predict(fresh["image"], keep_unfamiliar=True)
    assert (found["estimate"].to_numpy() == fresh["label"]).mean() > 0.7


def test_many_labels_have_no_probabilities_and_cannot_be_balanced(faces, aged):
    assert not aged.predict(faces.with_name("0.jpg")).filter(like="p_").size
    assert "accuracy" not in aged.scores["validation"]
    with pytest.raises(UserError, match="at most 12 grades"):
        orderlearn.fit(faces, balanced=True, **SMALL)


def test_the_metrics_are_scikit_learn_s_and_a_model_keeps_its_own(graded, unseen, tmp_path):
    model = orderlearn.load(graded)
    assert model.scores["validation"]["n"] == 150
    lower = fruit_table(unseen, tmp_path / "t.csv", lambda grade: GRADES[min(grade, 3)])
    model.evaluate(lower, tmp_path / "report")
    found = json.loads((tmp_path / "report/metrics.json").read_text())["t"]
    rows = pd.read_csv(tmp_path / "report/predictions.csv")
    pair = rows["label"].astype(int), rows["estimate"].astype(int)
    assert found["accuracy"] == accuracy_score(*pair) < 1
    assert found["qwk"] == pytest.approx(cohen_kappa_score(*pair, weights="quadratic"))
    assert found["recall"]["ripe"] == (pair[1][pair[0] == 3] == 3).mean()
    assert (tmp_path / "report/figures/learning_curve.png").exists()


def test_the_report_puts_wrong_labels_first(fruit, tmp_path):
    rows = pd.read_csv(fruit_table(fruit, tmp_path / "t.csv"))
    wrong = rows.index[::25]
    rows.loc[wrong, "label"] += np.where(rows["label"][wrong] < 2, 2, -2)
    orderlearn.fit(rows, tmp_path / "model", report=tmp_path / "report", **RIDGE)
    first = pd.read_csv(tmp_path / "report/suspects.csv")["image"][:15]
    assert rows["image"][wrong].isin(first).mean() >= 0.8
    assert (tmp_path / "report/pictures/suspects.png").exists()
    rows.loc[0, "label"] = 7
    orderlearn.fit(rows.assign(split=["test"] + ["train"] * 149), report=tmp_path / "2", **RIDGE)
    assert pd.read_csv(tmp_path / "2/suspects.csv")["label"][0] == 7
    with pytest.raises(UserError, match="not empty"):
        orderlearn.fit(rows, report=tmp_path / "report", **RIDGE)


@pytest.mark.parametrize("method", ["ridge", "dex"])
def test_folds_score_every_image_by_subject_and_then_train_on_all(fruit, tmp_path, method):
    table = fruit_table(fruit, tmp_path / "t.csv", subject=np.arange(150) // 15)
    model = orderlearn.fit(table, folds=3, method=method, **SMALL)
    scores = model.scores["validation"]
    assert (scores["n"], scores["people"]) == (150, 10) and scores["accuracy"] > 0.7
    with pytest.raises(UserError, match="already seen all"):
        model.evaluate(table)
    with pytest.raises(UserError, match="11 folds need"):
        orderlearn.fit(table, folds=11, method=method, **SMALL)


def test_a_large_fit_shows_its_error_on_samples_that_can_be_asked_for(fruit, monkeypatch, capsys):
    monkeypatch.setattr(validating, "SAMPLES", (40, 80))
    monkeypatch.setattr(validating, "LARGE", 100)

    def interrupt(message):
        raise KeyboardInterrupt(message)

    monkeypatch.setattr(validating, "note", interrupt)
    with pytest.raises(KeyboardInterrupt, match=r"On 40 of 150 images.*--sample 40"):
        orderlearn.fit(fruit, order=GRADES, **RIDGE)
    monkeypatch.setattr("orderlearn.encoders.frozen.FrozenEncoder.batches", None)
    assert orderlearn.fit(fruit, order=GRADES, sample=40, **RIDGE).scores["validation"]["n"] == 40


def test_high_effort_adds_encoders(fruit, unseen, tmp_path, monkeypatch):
    monkeypatch.setattr(options, "HIGH_EFFORT", (EncoderSettings(encoder="small", size=64),))
    orderlearn.fit(fruit, tmp_path / "m", order=GRADES, effort="high", **RIDGE)
    model = orderlearn.load(tmp_path / "m")
    assert (len(model.card.preprocessing.parts), model.card.preprocessing.alignment.size) == (8, 64)
    assert model.evaluate(unseen)["accuracy"] > 0.9
    with pytest.raises(UserError, match="several encoders"):
        model.export(tmp_path / "m.onnx")


def test_images_in_memory_give_what_their_file_gives(graded, tmp_path):
    model, image = orderlearn.load(graded), draw_scene(0.6, 77)
    image.save(file := tmp_path / "a.png")
    array, turned, exif = np.asarray(image), BytesIO(), Image.Exif()
    exif[274] = 6
    image.rotate(90, expand=True).save(turned, "PNG", exif=exif)
    kinds = [
        image,
        array,
        array / 255,
        array * np.uint16(257),
        file.read_bytes(),
        Image.open(turned),
    ]
    found = model.predict([file, *kinds, image.convert("RGBA")])
    assert found["score"].nunique() == 1 and found["image"][1] == "image 2"
    assert [len(model.predict(one)) for one in (array, np.stack([array] * 2), b"junk")] == [1, 2, 1]
    assert model.compare(image, draw_scene(0, 1)).answer == "higher"
    with pytest.raises(UserError, match=r"shape \(3, "):
        model.predict(array.transpose(2, 0, 1))
    with pytest.raises(UserError, match="not int"):
        model.predict([7])


def test_a_data_frame_gives_what_its_file_gives(fruit, tmp_path, monkeypatch):
    rows = pd.read_csv(table := fruit_table(fruit, tmp_path / "t.csv"))
    expected = orderlearn.fit(table, **RIDGE).scores
    monkeypatch.chdir(fruit)
    paths = rows["image"].str.removeprefix(f"{fruit}/")
    assert orderlearn.fit(rows.assign(image=paths).set_index("image"), **RIDGE).scores == expected
    images = [np.asarray(Image.open(path)) for path in paths]
    model = orderlearn.fit(pd.DataFrame({"image": images, "label": rows["label"]}), **RIDGE)
    assert model.scores["validation"]["n"] == 150
    odd = rows.assign(image=paths, key=b"k", label=np.float32(rows["label"] / 10), group="Dr Roe")
    model = orderlearn.fit(odd.set_index("image", drop=False), **RIDGE)
    assert "p_0.1" in model.card.probability_columns and "Roe" not in model.card.text()
    with pytest.raises(UserError, match="The DataFrame: "):
        orderlearn.fit(rows[["label"]], **RIDGE)


def test_an_ordered_categorical_gives_the_grades(fruit, tmp_path):
    rows = pd.read_csv(fruit_table(fruit, tmp_path / "t.csv"))
    rows["label"] = pd.Categorical.from_codes(rows["label"].astype(int), GRADES, ordered=True)
    assert orderlearn.fit(rows.rename(columns=str.title), **RIDGE).card.grades == tuple(GRADES)
    numbers = rows.assign(label=rows["label"].cat.rename_categories(["1", "2", "4", "7", "N/A"]))
    assert orderlearn.fit(numbers, **RIDGE).card.levels == (1, 2, 4, 7)
    assert orderlearn.fit(rows, order=GRADES[::-1], **RIDGE).card.grades == tuple(GRADES[::-1])


@pytest.mark.parametrize("turn", [0, 90])
def test_every_face_can_get_a_row_with_its_box(aged, graded, turn):
    photo = Image.new("RGB", (700, 400), "grey")
    photo.paste(draw_face(50, "Male", "Asian", 1, 0).resize((300, 300)), (20, 50))
    photo.paste(draw_face(20, "Female", "Asian", 2, 0).resize((200, 200)), (450, 100))
    photo = photo.rotate(turn, expand=True)
    found = aged.predict(photo, all_faces=True, keep_unfamiliar=True)
    centres = (found[["left", "top"]].to_numpy() + found[["right", "bottom"]].to_numpy()) / 2
    expected = [[200, 530], [200, 150]] if turn else [[170, 200], [550, 200]]
    np.testing.assert_allclose(centres, expected, atol=35)
    assert aged.predict(photo, keep_unfamiliar=True)["left"].tolist() == [found["left"][0]]
    with pytest.raises(UserError, match="--faces"):
        orderlearn.load(graded).predict(photo, all_faces=True)
