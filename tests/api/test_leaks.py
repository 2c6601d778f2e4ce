"""The printed error must be the error on new images, and a model must give nothing away."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageOps

import orderlearn
from orderlearn import UserError
from tests.support.own_data import GRADES, SMALL, fruit_table

pytestmark = pytest.mark.slow


def copies_of(table, folder, change):
    """The table again, for changed copies of its pictures under other names."""
    rows = pd.read_csv(table)
    names = [folder / f"web{number}.jpg" for number in rows.index]
    for old, new in zip(rows["image"], names, strict=True):
        change(Image.open(old)).save(new, quality=80)
    return rows.assign(image=names)


def smaller(image):
    return image.resize((3 * image.width // 4, 3 * image.height // 4))


@pytest.mark.parametrize("change", [smaller, ImageOps.mirror])
def test_copies_stay_on_one_side(fruit, tmp_path, change):
    table = fruit_table(fruit, tmp_path / "t.csv")
    pd.concat([pd.read_csv(table), copies_of(table, tmp_path, change)]).to_csv(table, index=False)
    model = orderlearn.fit(table, method="order", epochs=1, **SMALL)
    # Had a picture been on both sides, the model would know more than the training side's share.
    scores = model.evaluate(table)
    assert scores["n"] == model.scores["validation"]["n"] == 60
    assert scores["already_seen"] == 240


def test_cross_validation_cannot_read_a_label_off_a_copy(fruit, tmp_path):
    random = np.random.default_rng(0)
    table = fruit_table(fruit, tmp_path / "t.csv", lambda _: random.integers(5))
    rows = pd.concat([pd.read_csv(table), copies_of(table, tmp_path, smaller)])
    scores = orderlearn.fit(rows, epochs=1, **SMALL).scores["validation"]
    assert scores["n"] == 300 and scores["mae"] > 0.9 * scores["median_mae"]


@pytest.mark.parametrize("change", [lambda image: image, smaller, ImageOps.mirror])
def test_evaluate_and_adapt_leave_out_copies_of_training_images(fruit, numbered, tmp_path, change):
    table = fruit_table(fruit, tmp_path / "t.csv")
    copies_of(table, tmp_path, change).to_csv(table, index=False)
    assert numbered.evaluate(table)["n"] == numbered.scores["validation"]["n"] == 30
    assert numbered.adapt(table).scores["validation"]["n"] == 30


def test_other_pictures_of_a_subject_that_was_trained_on_are_left_out(fruit, numbered, tmp_path):
    table = fruit_table(fruit, tmp_path / "t.csv", subject="one")
    with pytest.raises(UserError, match="already seen all"):
        numbered.evaluate(table)


def test_evaluate_leaves_out_the_images_of_adapt(fruit, numbered, tmp_path):
    table = fruit_table(fruit, tmp_path / "t.csv")
    numbered.adapt(table, tmp_path / "adapted")
    adapted = orderlearn.load(tmp_path / "adapted")
    with pytest.raises(UserError, match="already seen all"):
        adapted.evaluate(table)
    assert adapted.adapt(table).scores["validation"]["n"] == 30


def test_a_model_holds_no_name_and_still_finds_its_references(fruit, tmp_path):
    rows = pd.read_csv(fruit_table(fruit, tmp_path / "t.csv", GRADES.__getitem__))
    names = [f"Jane_Roe_{number}.jpg" for number in rows.index]
    for old, new in zip(rows["image"], names, strict=True):
        (tmp_path / new).hardlink_to(old)
    subjects = [f"Patient {number}" for number in rows.index]
    rows.assign(image=names, subject=subjects).to_csv(tmp_path / "t.csv", index=False)
    model = orderlearn.fit(tmp_path / "t.csv", tmp_path / "m", order=GRADES, epochs=1, **SMALL)
    model.adapt(tmp_path / "t.csv", tmp_path / "n")
    for file in [*(tmp_path / "m").iterdir(), *(tmp_path / "n").iterdir()]:
        assert not any(word in file.read_bytes() for word in (b"Jane", b"Patient", b".jpg"))
    drawings = []
    for name, references in (("a", tmp_path / "t.csv"), ("b", fruit), ("c", None)):
        model.predict(tmp_path / names[0], explain=tmp_path / name, references=references)
        drawings.append(next((tmp_path / name).iterdir()).read_bytes())
    assert drawings[0] == drawings[1] != drawings[2]


def test_a_given_test_set_is_also_scored_without_its_copies(fruit, tmp_path, capsys):
    table = fruit_table(fruit, tmp_path / "t.csv", split=["train"] * 120 + ["test"] * 30)
    copies = copies_of(table, tmp_path, smaller).head(20).assign(split="test")
    pd.concat([pd.read_csv(table), copies]).to_csv(table, index=False)
    scores = orderlearn.fit(table, epochs=1, **SMALL).scores["test"]
    assert (scores["n"], scores["leaked"]) == (50, 20)
    assert f"with training: {scores['unleaked_mae']:.4g}." in capsys.readouterr().err


def test_evaluate_leaves_out_test_rows_of_training_subjects(fruit, tmp_path):
    subjects = [f"tree {number % 140}" for number in range(150)]
    sides = ["train"] * 120 + ["validation"] * 10 + ["test"] * 20
    table = fruit_table(fruit, tmp_path / "t.csv", subject=subjects, split=sides)
    scores = orderlearn.fit(table, epochs=1, **SMALL).evaluate(table)
    assert (scores["n"], scores["already_seen"]) == (10, 10)
