"""`fit` on comparisons, and what its model can do."""

import os
import shutil
import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy.stats import spearmanr

import orderlearn
from orderlearn import UserError
from tests.support.own_data import SMALL
from tests.support.votes import draw_fruit, ripeness, write_pairs

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    root = tmp_path_factory.mktemp("compared")
    return write_pairs(root / "pairs.csv", draw_fruit(root / "fruit", 120), 600)


@pytest.fixture(scope="module")
def model(pairs):
    return orderlearn.fit(pairs, pairs.parent / "model", **SMALL)


@pytest.fixture(scope="module")
def new(tmp_path_factory):
    return draw_fruit(tmp_path_factory.mktemp("new") / "fruit", 60, seed=1)


def labels_of(files, path, label=ripeness, **columns):
    pd.DataFrame({"image": files, "label": map(label, files), **columns}).to_csv(path, index=False)
    return path


def test_a_saved_model_scores_new_images_within_intervals(model, pairs, new):
    found = orderlearn.load(pairs.parent / "model").predict(new, keep_unfamiliar=True)
    pd.testing.assert_frame_equal(found, model.predict(new, keep_unfamiliar=True))
    assert spearmanr(found["score"], list(map(ripeness, new)))[0] > 0.9
    truth = np.array([ripeness(file) - 49.5 for file in new]) / 10  # as `write_pairs` draws them
    assert np.mean((found["low"] <= truth) & (truth <= found["high"])) >= 0.8
    assert (found["high"] - found["low"]).mean() < np.ptp(truth) / 2
    assert not any(b".jpg" in file.read_bytes() for file in (pairs.parent / "model").iterdir())


def test_it_reports_held_out_comparisons_beside_the_agreement(model):
    scores = model.scores["comparisons"]
    assert scores["accuracy"] > 0.85
    assert 60 < scores["n"] < 150
    assert 0.8 < scores["agreement"] <= 1
    assert scores["repeated_pairs"] > 5


def test_neither_an_image_nor_its_copy_is_known_when_it_is_tested(tmp_path):
    """The votes are consistent, but the pictures say nothing, so only memory could be right."""
    random, files = np.random.default_rng(0), []
    for number in range(60):
        noise = Image.fromarray(random.integers(256, size=(8, 8, 3), dtype=np.uint8))
        for copy, side in enumerate((128, 120, 112)):
            files.append(tmp_path / f"{copy}_{number:02}.png")
            noise.resize((side, side)).save(files[-1])
    model = orderlearn.fit(write_pairs(tmp_path / "pairs.csv", files, 3000), **SMALL)
    assert model.scores["comparisons"]["accuracy"] < 0.65
    assert spearmanr(model.predict(files)["score"], list(map(ripeness, files)))[0] > 0.9


def test_it_compares_and_explains(model, pairs, new, tmp_path):
    forward, backward = (model.compare(*both, True) for both in [new[::59], new[::-59]])
    assert (forward.answer, backward.answer) == ("lower", "higher")
    assert forward.p_lower == backward.p_higher > 0.9
    assert model.compare(new[9], new[9], True).answer == "similar"
    model.predict(new[30], keep_unfamiliar=True, explain=tmp_path, references=pairs)
    assert [Image.open(file).width > 500 for file in tmp_path.iterdir()] == [True]


def test_adapt_puts_it_on_a_scale(model, new, tmp_path):
    few, rest = labels_of(new[::3], tmp_path / "few.csv"), labels_of(new[1::3], tmp_path / "t.csv")
    with pytest.raises(UserError, match="no scale"):
        model.evaluate(rest)
    assert model.adapt(few, tmp_path / "scaled").scores["validation"]["n"] == 20
    scores = orderlearn.load(tmp_path / "scaled").evaluate(rest, tmp_path / "report")
    assert scores["mae"] < scores["median_mae"] / 2.5
    assert scores["coverage"] >= 75
    assert not model.card.has_scale


def test_adapt_takes_named_grades_and_refuses_a_reversed_scale(model, new, tmp_path):
    table = labels_of(
        new[::2], tmp_path / "t.csv", lambda f: "green" if ripeness(f) < 50 else "red"
    )
    found = model.adapt(table, order="green,red").predict(new[1::58], keep_unfamiliar=True)
    assert found["estimate"].tolist() == ["green", "red"]
    with pytest.raises(UserError, match="labels do not rise"):
        model.adapt(table, order="red,green")


def test_labels_and_comparisons_train_one_model(pairs, new, tmp_path):
    split = ["", "test", "test", "test"] * 15
    table = labels_of(new, tmp_path / "labels.csv", split=split)
    both = orderlearn.fit(table, comparisons=pairs, **SMALL)
    alone = orderlearn.fit(table, method="bradley_terry", **SMALL)
    assert (both.scores["validation"]["n"], both.scores["test"]["n"]) == (15, 45)
    assert both.scores["test"]["mae"] < 0.8 * alone.scores["test"]["mae"]
    assert both.evaluate(table)["already_seen"] == 0


def test_any_model_is_evaluated_on_comparisons_of_new_images(model, numbered, pairs, new, tmp_path):
    table = write_pairs(new[0].parents[1] / "pairs.csv", new, 200)
    for number, tested in enumerate([model, numbered]):
        assert tested.evaluate(table, tmp_path / str(number))["accuracy"] > 0.8
        assert "Comparisons" in (tmp_path / str(number) / "index.html").read_text()
    with pytest.raises(UserError, match="already seen"):
        model.evaluate(pairs)


def test_one_comparison_is_enough(new, tmp_path, capsys):
    (tmp_path / "one.csv").write_text(f"winner,loser\n{new[-1]},{new[0]}\n")
    model = orderlearn.fit(tmp_path / "one.csv", **SMALL)
    assert model.compare(new[-1], new[0], True).answer == "higher"
    assert "Too few comparisons" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "mv"}, "Only the method bradley_terry"),
        ({"end_to_end": True}, "frozen encoder"),
        ({"chains": 2}, "Chains belong"),
        ({"order": "a,b"}, "--order is for labels"),
        ({"sample": 20}, "--sample"),
    ],
)
def test_options_that_do_not_suit_comparisons_are_refused(pairs, options, message):
    with pytest.raises(UserError, match=message):
        orderlearn.fit(pairs, **SMALL, **options)


def test_unreadable_images_take_their_comparisons_with_them(pairs, tmp_path, capsys):
    shutil.copytree(pairs.parent / "fruit", tmp_path / "fruit")
    next((tmp_path / "fruit").iterdir()).write_bytes(b"")
    assert orderlearn.fit(pairs, images=tmp_path, **SMALL).scores["comparisons"]["accuracy"] > 0.8
    assert "Skipped 1, unreadable" in capsys.readouterr().err


def test_a_few_answers_give_a_model_or_say_that_they_hold_no_order(pairs, tmp_path):
    a, b, c = sorted((pairs.parent / "fruit").iterdir())[::50]

    def fit(*lines):
        (tmp_path / "few.csv").write_text("\n".join(["first,second,answer", *lines]))
        return orderlearn.fit(tmp_path / "few.csv", **SMALL)

    model = fit(f"{a},{b},similar", f"{b},{c},lower", f"{a},{c},lower")
    assert model.predict([a, c], keep_unfamiliar=True)["score"].diff()[1] > 0
    with pytest.raises(UserError, match="no order yet"):
        fit(f"{a},{b},lower", f"{b},{c},lower", f"{c},{a},lower")


def test_labels_that_run_against_the_comparisons_are_refused(pairs, new, tmp_path):
    lines = [f"{file},{100 - ripeness(file)}" for file in new[::5]]
    (tmp_path / "labels.csv").write_text("\n".join(["image,label", *lines]))
    with pytest.raises(UserError, match="do not rise"):
        orderlearn.fit(tmp_path / "labels.csv", comparisons=pairs, **SMALL)


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such a name")
def test_sort_takes_a_file_name_that_is_not_utf_8(model, new, tmp_path):
    shutil.copy(new[0], tmp_path / "plain.jpg")
    shutil.copy(new[-1], odd := tmp_path / os.fsdecode(b"caf\xe9.jpg"))
    order = orderlearn.sort(tmp_path, model, sheet=tmp_path / "s.html", keep_unfamiliar=True)
    assert order["image"].tolist() == [str(tmp_path / "plain.jpg"), str(odd)]
    assert "caf" in (tmp_path / "s.html").read_text()


def test_a_doubtful_split_of_the_comparisons_can_be_ignored_beside_labels(pairs, new, tmp_path):
    lines = [f"{file},{ripeness(file)}" for file in new[::5]]
    (tmp_path / "labels.csv").write_text("\n".join(["image,label", *lines]))
    pd.read_csv(pairs).assign(set="spring").to_csv(other := pairs.with_name("set.csv"), index=False)
    with pytest.raises(UserError, match="--split-column none"):
        orderlearn.fit(tmp_path / "labels.csv", comparisons=other, **SMALL)
    model = orderlearn.fit(tmp_path / "labels.csv", comparisons=other, split_column="none", **SMALL)
    assert model.scores["validation"]["n"] == len(lines)
