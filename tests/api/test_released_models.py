"""Each fixture was written by a released version, beside what that version predicted."""

from pathlib import Path

import pandas as pd
import pytest

import orderlearn

HERE = Path(__file__).parent
MODELS = sorted(path.parent for path in HERE.glob("format_*/*/model.json"))


@pytest.mark.parametrize("folder", MODELS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_released_models_predict_what_they_did(folder, monkeypatch):
    monkeypatch.setattr("orderlearn.core.hardware.gains_from_bf16", lambda: False)
    expected = pd.read_csv(folder.with_suffix(".csv"))
    images = [HERE / "format_1" / image for image in expected["image"]]
    found = orderlearn.load(folder).predict(images)
    columns = ["estimate", "low", "high"]
    pd.testing.assert_frame_equal(found[columns], expected[columns], check_dtype=False, atol=0.05)
