import json

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageColor

from orderlearn.report.explanation import COLOURS, draw_explanation
from orderlearn.report.model_report import write_model_report
from tests.report.made_up import crop, result, table

GRADES = ("-", "$a^$", "<b>")


def test_a_report_of_grades(tmp_path):
    found = result(0, labels=(0, 1, 2), grades=GRADES, faces=False, rows={"image": "=a.jpg"})
    skipped = pd.DataFrame({"image": ["@b.jpg"], "reason": ["empty file"]})
    write_model_report(found, "<b>", skipped, tmp_path)
    assert json.loads((tmp_path / "metrics.json").read_text())["<b>"]["mae"] == 0
    assert [row["Grade"] for row in table(tmp_path, "by_label")] == ["'-", "$a^$", "<b>"]
    assert table(tmp_path, "skipped") == [{"Image": "'@b.jpg", "Reason": "empty file"}]
    first = pd.read_csv(tmp_path / "predictions.csv").iloc[0]
    assert (first["image"], first["estimate_grade"]) == ("'=a.jpg", "'-")
    page = (tmp_path / "index.html").read_text()
    assert "better than always guessing the median training grade" in page
    assert "<b>" not in page


def test_scores_of_faces_are_not_called_years(tmp_path):
    found = result(0, labels=(1, 2, 3, 4, 5))
    write_model_report(found, "m", pd.DataFrame(columns=["image", "reason"]), tmp_path)
    assert "years" not in (tmp_path / "index.html").read_text()


def test_a_model_that_is_worse_than_the_median_is_called_so(tmp_path):
    write_model_report(result(40), "m", pd.DataFrame(columns=["image", "reason"]), tmp_path)
    assert "worse than always guessing" in (tmp_path / "index.html").read_text()


@pytest.mark.parametrize("chain", [0, 1])
def test_an_explanation_shows_the_references_in_use_of_one_chain(tmp_path, chain):
    card = result(chains=("a", "b"), per_class=2, rule={"per_class": 1}).card
    references = card.reference_table()
    # The first chain says "greater", the second "similar", and the unused references "smaller".
    comparisons = np.eye(3)[np.where(references.places == 0, references.chains, 2)]
    draw_explanation(card, comparisons, chain, 33, crop(), {}, r"$\no$", tmp_path / "why.png")
    pixels = np.asarray(Image.open(tmp_path / "why.png"))
    shares = [(pixels == ImageColor.getrgb(colour)).all(-1).mean() for colour in COLOURS]
    assert [share > 0.02 for share in shares] == [chain == 0, chain == 1, False]
