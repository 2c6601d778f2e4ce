import pytest
from PIL import Image, ImageDraw

import orderlearn
from orderlearn import UserError
from orderlearn.data.datasets.drawing import draw_face, draw_scene
from tests.support.own_data import GRADES, SMALL


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    folder = tmp_path_factory.mktemp("odd")
    Image.new("RGB", (99, 99)).save(folder / "black.png")
    page = Image.new("RGB", (99, 99), "white")
    ImageDraw.Draw(page).text((5, 5), "Invoice 17\n" * 7, "black")
    page.save(folder / "text.png")
    return folder


def test_odd_pictures_get_an_estimate_only_when_asked(graded, odd):
    model = orderlearn.load(graded)
    found, kept = model.predict(odd), model.predict(odd, keep_unfamiliar=True)
    assert set(found["status"]) == set(kept["status"]) == {"unfamiliar"}
    assert found[["estimate", "low", "high"]].isna().all(axis=None)
    assert kept["estimate"].isin(GRADES).all()
    with pytest.raises(UserError, match="--keep-unfamiliar"):
        model.compare(odd / "black.png", odd / "text.png")
    assert model.compare(odd / "text.png", odd / "text.png", True).answer == "similar"


def test_new_pictures_of_the_same_kind_are_familiar(graded, tmp_path):
    for number in range(200):
        draw_scene(number % 5 / 4, 5000 + number).save(tmp_path / f"{number}.jpg")
    assert (orderlearn.load(graded).predict(tmp_path)["status"] != "ok").sum() <= 2


def test_a_trained_encoder_tells_them_too(fruit, odd):
    model = orderlearn.fit(fruit, order=GRADES, end_to_end=True, epochs=10, **SMALL)
    assert set(model.predict(odd)["status"]) == {"unfamiliar"}


def test_evaluate_scores_and_counts_them(graded, odd, tmp_path):
    draw_scene(0.75, 5000).save(tmp_path / "new.jpg")
    lines = [f"{file},ripe" for file in (*odd.iterdir(), "new.jpg")]
    (tmp_path / "t.csv").write_text("\n".join(["image,label", *lines]))
    scores = orderlearn.load(graded).evaluate(tmp_path / "t.csv")
    assert (scores["n"], scores["unfamiliar"]) == (3, 2)


def test_adapt_makes_another_kind_familiar(numbered, fruit, tmp_path):
    for number in range(41):
        draw_face(20 + number, "Male", "Asian", number, 0).save(tmp_path / f"{number}.jpg")
    lines = [f"{number}.jpg,{number // 8}" for number in range(1, 41)]
    (tmp_path / "t.csv").write_text("\n".join(["image,label", *lines]))
    images = [tmp_path / "0.jpg", fruit / "ripe/003.jpg"]
    assert numbered.predict(images)["status"].tolist() == ["unfamiliar", "ok"]
    assert numbered.adapt(tmp_path / "t.csv").predict(images)["status"].tolist() == ["ok", "ok"]


def test_adapt_to_a_few_images_keeps_odd_ones_unfamiliar(numbered, odd, tmp_path):
    for number in range(4):
        draw_scene(number // 2, 7000 + number).save(tmp_path / f"{number}.jpg")
    (tmp_path / "t.csv").write_text("image,label\n0.jpg,0\n1.jpg,0\n2.jpg,4\n3.jpg,4")
    adapted = numbered.adapt(tmp_path / "t.csv")
    assert set(adapted.predict(odd)["status"]) == {"unfamiliar"}
    assert set(adapted.predict(tmp_path / "t.csv")["status"]) == {"ok"}
