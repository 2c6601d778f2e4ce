"""`sort`, and `fit --method zero_shot` without labels."""

import io

import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.stats import spearmanr

import orderlearn
from orderlearn import UserError
from orderlearn.cli import main
from tests.support.votes import draw_fruit, ripeness

SENTENCES = {"low": "a 1 year old person.", "high": "a 9 year old person."}


@pytest.fixture
def files(tmp_path):
    return draw_fruit(tmp_path / "fruit", 30, seed=2)


def test_the_command_prints_the_lowest_first_and_the_unreadable_last(graded, files, tmp_path):
    files[0].write_bytes(b"")
    arguments = ["sort", files[0].parent, "--model", graded, "--sheet", tmp_path / "s.html"]
    result = CliRunner().invoke(main, [*map(str, arguments), "--keep-unfamiliar"])
    lines, order = result.stdout.splitlines(), pd.read_csv(io.StringIO(result.stdout))[:-1]
    assert (lines[0], lines[-1]) == ("rank,image,score,status", f",{files[0]},,unreadable")
    assert [line.partition(",")[0] for line in lines[1:-1]] == list(map(str, range(1, 30)))
    assert order["score"].is_monotonic_increasing
    assert order["score"].nunique() > 25  # Five grades must not make ties.
    assert spearmanr(order["score"], order["image"].map(ripeness))[0] > 0.85
    assert f"{files[0].name}: unreadable" in (tmp_path / "s.html").read_text("utf-8")


def test_two_sentences_order_images_as_a_zero_shot_model_of_two_ranks_does(clip, files, tmp_path):
    options = {"encoder": clip, "size": 32}
    order = orderlearn.sort(files, **SENTENCES, **options)
    swapped = orderlearn.sort(files, low=SENTENCES["high"], high=SENTENCES["low"], **options)
    assert order["score"].tolist() == (-swapped["score"][::-1]).tolist()
    sentence = {"template": "a {} year old person.", "context": ""}
    orderlearn.fit(None, tmp_path / "m", method="zero_shot", order="1,9", **sentence, **options)
    by_model = order.merge(orderlearn.sort(files, tmp_path / "m"), on="image")
    assert spearmanr(by_model["score_x"], by_model["score_y"])[0] > 0.98


def test_zero_shot_needs_only_the_ranks(clip, files, tmp_path):
    arguments = ["fit", "--method", "zero_shot", "--ranks", "20..25", "--template", "a {} year old"]
    arguments += ["--encoder", clip, "--size", "32", "--out", str(tmp_path / "m")]
    assert CliRunner().invoke(main, arguments).exit_code == 0
    model = orderlearn.load(tmp_path / "m")
    assert model.card.ranks == (20, 21, 22, 23, 24, 25)
    assert model.predict(files)["estimate"].between(20, 25).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "needs LABELS"),
        ({"method": "zero_shot"}, "--ranks .* or --order"),
        ({"method": "zero_shot", "ranks": "5..x"}, "--ranks"),
        ({"method": "zero_shot", "ranks": "3,3"}, "two different ranks"),
    ],
)
def test_fit_without_labels_says_what_it_lacks(options, message):
    with pytest.raises(UserError, match=message):
        orderlearn.fit(**options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "either --model, or --low and --high"),
        ({"low": "a"}, "--low and --high go together"),
        ({"model": "m", **SENTENCES}, "either"),
        ({"model": "m", "faces": True}, "a model has its own"),
        ({"encoder": "small", **SENTENCES}, "CLIP or SigLIP"),
        ({"sheet": "sheet.png", **SENTENCES}, r"\.html"),
    ],
)
def test_sort_refuses_options_that_do_not_fit(files, options, message):
    with pytest.raises(UserError, match=message):
        orderlearn.sort(files, **options)


def test_a_sheet_replaces_an_earlier_sheet_but_no_other_page(graded, files, tmp_path):
    (sheet := tmp_path / "mine.html").write_text("mine")
    with pytest.raises(UserError, match="not a contact sheet"):
        orderlearn.sort(files, graded, sheet=sheet)
    assert sheet.read_text() == "mine"
    orderlearn.sort(files, graded, sheet=sheet, overwrite=True)
    orderlearn.sort(files[:2], graded, sheet=sheet, keep_unfamiliar=True)
    assert sheet.read_text("utf-8").count("<img") == 2
