import json
import shutil

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from safetensors.numpy import load_file

import orderlearn
from orderlearn import UserError
from orderlearn.data.datasets.drawing import draw_face, draw_scene
from tests.support.own_data import GRADES, SMALL, fruit_table


def test_a_model_works_after_a_move_with_its_training_data_gone(fruit, tmp_path):
    data = shutil.copytree(fruit, tmp_path / "data")
    before = orderlearn.fit(data, tmp_path / "here", order=GRADES, **SMALL).predict(fruit)
    shutil.rmtree(data)
    moved = (tmp_path / "here").rename(tmp_path / "there")
    assert orderlearn.load(moved).predict(fruit).equals(before)
    assert str(tmp_path) not in (moved / "model.json").read_text()
    assert all(tensor.ndim <= 2 for tensor in load_file(moved / "weights.safetensors").values())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda card: card | {"format": 4}, "Upgrade orderlearn"),
        (lambda card: card | {"ranks": "x"}, "ranks"),
        (lambda card: card | {"method": "later"}, "lacks"),
        (lambda card: card | {"features": 3}, "another model's"),
        (
            lambda card: card | {"preprocessing": card["preprocessing"] | {"checksum": 1}},
            "not those",
        ),
        (lambda card: [], "damaged"),
    ],
)
def test_a_model_that_does_not_fit_is_refused(graded, fruit, tmp_path, change, message):
    card = shutil.copytree(graded, tmp_path / "model") / "model.json"
    card.write_text(json.dumps(change(json.loads(card.read_text()))))
    with pytest.raises(UserError, match=message):
        orderlearn.load(card.parent).predict(fruit)


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data[:-9] + bytes(9)])
def test_cut_or_altered_weights_are_refused(graded, tmp_path, damage):
    weights = shutil.copytree(graded, tmp_path / "model") / "weights.safetensors"
    weights.write_bytes(damage(weights.read_bytes()))
    with pytest.raises(UserError, match="damaged"):
        orderlearn.load(weights.parent)


def test_each_image_gets_a_row_in_order_and_only_a_face_an_estimate(aged, tmp_path):
    draw_face(35, "Female", "Asian", 999, 0).save(tmp_path / "b.JPG", "JPEG")
    Image.new("RGB", (99, 99), "grey").save(tmp_path / "a.png")
    (tmp_path / "c.jpg").write_text("not a picture")
    (tmp_path / ".DS_Store").touch()
    found = aged.predict([tmp_path / "c.jpg", tmp_path])
    assert found["status"].tolist() == ["unreadable", "no_face", "ok", "unreadable"]
    assert found["estimate"].notna().tolist() == [False, False, True, False]
    assert found["low"][2] <= found["estimate"][2] <= found["high"][2]
    with pytest.raises(UserError, match="No such file"):
        aged.predict(tmp_path / "d.jpg")


def test_an_estimate_at_the_edge_is_flagged(graded, fruit):
    found = orderlearn.load(graded).predict(fruit)
    assert found["at_edge"].equals(found["estimate"].isin([GRADES[0], GRADES[-1]]))
    assert found["at_edge"].any()


def test_swapping_two_images_mirrors_the_answer(graded, fruit):
    model, green, ripe = orderlearn.load(graded), fruit / "unripe/000.jpg", fruit / "ripe/003.jpg"
    one, other = model.compare(ripe, green), model.compare(green, ripe)
    assert (one.answer, other.answer, model.compare(ripe, ripe).answer) == (
        "higher",
        "lower",
        "similar",
    )
    assert one[3:] == other[3:][::-1]
    assert sum(one[3:]) == pytest.approx(1, abs=1e-3)


def test_an_explanation_shows_pictures_only_when_pointed_to_them(graded, fruit, unseen, tmp_path):
    model, image = orderlearn.load(graded), fruit / "ripe/003.jpg"
    model.predict(image, explain=tmp_path / "tiles")
    model.predict(image, explain=tmp_path / "pictures", references=fruit)
    tiles, pictures = (
        Image.open(tmp_path / name / "0001_003.png") for name in ("tiles", "pictures")
    )
    assert tiles.tobytes() != pictures.tobytes()
    with pytest.raises(UserError, match="not empty"):
        model.predict(image, explain=tmp_path / "tiles")
    with pytest.raises(UserError, match="None of the references"):
        model.predict(image, explain=tmp_path / "other", references=unseen)


def test_evaluate_agrees_with_predict_and_writes_a_report(graded, unseen, tmp_path):
    model = orderlearn.load(graded)
    lower = fruit_table(unseen, tmp_path / "<b>.csv", lambda grade: GRADES[max(grade - 1, 0)])
    table = pd.read_csv(lower)
    errors = model.predict(table["image"])["estimate"].map(GRADES.index) - table["label"].map(
        GRADES.index
    )
    assert model.evaluate(lower, tmp_path / "report")["mae"] == pytest.approx(errors.abs().mean())
    assert "&lt;b&gt;" in (tmp_path / "report/index.html").read_text()


def test_adapt_mends_a_shift_and_leaves_the_first_model_as_it_was(fruit, tmp_path):
    model = orderlearn.fit(fruit_table(fruit, tmp_path / "first.csv"), **SMALL)
    card, lines = model.card, ["image,label"]
    for number in range(100):
        draw_scene(number % 5 / 4, 1000 + number).save(tmp_path / f"{number}.jpg")
        lines.append(f"{number}.jpg,{number % 5 + 2}")
    (tmp_path / "few.csv").write_text("\n".join(lines[:41]))
    (tmp_path / "rest.csv").write_text("\n".join([lines[0], *lines[41:]]))
    model.adapt(tmp_path / "few.csv", tmp_path / "adapted")
    adapted = orderlearn.load(tmp_path / "adapted")
    before, after = (m.evaluate(tmp_path / "rest.csv") for m in (model, adapted))
    assert after["mae"] < 0.4 < 1.5 < before["mae"]
    assert after["coverage"] > 80 and adapted.card.ranks == (2, 3, 4, 5, 6)
    assert model.card == card


def test_a_blank_split_follows_its_subject(fruit, tmp_path):
    numbers = np.arange(150)
    sides = np.where(numbers == 0, "test", "NA")
    table = fruit_table(fruit, tmp_path / "t.csv", subject=numbers // 10, split=sides)
    model = orderlearn.fit(table, method="order", epochs=1, **SMALL)
    assert model.evaluate(table)["n"] == model.scores["test"]["n"] == 10
    assert model.adapt(table).scores["validation"]["n"] == model.scores["validation"]["n"] == 30


def test_adapt_asks_for_more_of_a_lone_label(graded, fruit, tmp_path):
    lines = [f"{file},ripe" for file in (fruit / "ripe").iterdir()]
    (tmp_path / "t.csv").write_text(
        "\n".join(["image,label", *lines, f"{fruit}/early/001.jpg,early"])
    )
    with pytest.raises(UserError, match="Add images of the rarer labels"):
        orderlearn.load(graded).adapt(tmp_path / "t.csv")


def test_what_predict_passes_over_is_named(graded, fruit, tmp_path, capsys):
    shutil.copy(fruit / "ripe/003.jpg", tmp_path)
    (tmp_path / "scan.pdf").touch()
    (tmp_path / "Thumbs.db").touch()
    (tmp_path / "more").symlink_to(fruit)
    assert len(orderlearn.load(graded).predict(tmp_path)) == 1
    said = capsys.readouterr().err
    assert "Skipped 2" in said and "scan.pdf" in said and "more" in said


def test_a_baseline_cannot_compare(fruit):
    baseline = orderlearn.fit(fruit, order=GRADES, method="dex", epochs=1, **SMALL)
    with pytest.raises(UserError, match="needs order learning"):
        baseline.compare(fruit / "ripe/003.jpg", fruit / "ripe/008.jpg")


def test_a_model_can_be_told_where_its_encoder_went(fruit, clip, tmp_path):
    encoder = shutil.copytree(clip, tmp_path / "here")
    options = {"encoder": str(encoder), "size": 32, "epochs": 1, "order": GRADES}
    before = orderlearn.fit(fruit, tmp_path / "m", **options).predict(fruit / "ripe")
    moved = encoder.rename(tmp_path / "there")
    with pytest.raises(UserError, match="--encoder DIR"):
        orderlearn.load(tmp_path / "m").predict(fruit / "ripe")
    assert orderlearn.load(tmp_path / "m", moved).predict(fruit / "ripe").equals(before)
