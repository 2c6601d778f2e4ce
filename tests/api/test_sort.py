"""`sort`, and `fit --method zero_shot` without labels."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
from click.testing import CliRunner
from PIL import Image
from scipy.stats import spearmanr

import orderlearn
from orderlearn import UserError
from orderlearn.cli import main
from orderlearn.data.faces.align import align
from orderlearn.data.faces.settings import AlignSettings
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


def test_two_sentences_give_the_log_odds_of_the_stock_model(clip, files):
    options = {"encoder": clip, "size": 32}
    order = orderlearn.sort(files, **SENTENCES, **options)
    crops = align(((Path(i).read_bytes(), False) for i in order["image"]), AlignSettings(size=32))
    pictures = [Image.open(io.BytesIO(crop.bytes)) for crop in crops]
    processor = transformers.CLIPImageProcessor(do_resize=False, do_center_crop=False)
    text = transformers.AutoTokenizer.from_pretrained(clip)(list(SENTENCES.values()))
    found = transformers.CLIPModel.from_pretrained(clip)(
        torch.tensor(text["input_ids"]), **processor(pictures, return_tensors="pt")
    )
    expected = found.logits_per_image.detach().diff()[:, 0].numpy()
    np.testing.assert_allclose(order["score"], expected, atol=0.1 * np.ptp(expected))
    assert order["score"].is_monotonic_increasing


def test_sort_embeds_no_image_twice(graded, files, monkeypatch):
    first = orderlearn.sort(files, graded)
    monkeypatch.setattr("orderlearn.api.preprocessor.FrozenEncoder", None)
    pd.testing.assert_frame_equal(orderlearn.sort(files, graded), first)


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
        ({"method": "zero_shot", "order": "a,b,A"}, "'A' twice"),
        ({"labels": "labels.csv", "ranks": "1..3"}, "without labels"),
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
