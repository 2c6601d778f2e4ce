"""These tests need a GPU, and are skipped without one."""

import pandas as pd
import pytest
import torch

from orderlearn.data.datasets.drawing import draw_face, draw_scene


@pytest.fixture(scope="module", autouse=True)
def gpu():
    if not torch.cuda.is_available():
        pytest.skip("needs a CUDA GPU")


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    """A table of 210 fruits in two groups, with whole labels from 20 to 40."""
    root, rows = tmp_path_factory.mktemp("scenes"), []
    for number in range(210):
        draw_scene(number % 21 / 20, number).save(root / f"{number}.jpg")
        rows.append((f"{number}.jpg", 20 + number % 21, f"farm {number % 2}"))
    return save_table(rows, root)


@pytest.fixture(scope="module")
def portraits(tmp_path_factory):
    """A table of 210 drawn faces, aged 10 to 60."""
    root, rows = tmp_path_factory.mktemp("portraits"), []
    for number in range(210):
        age, gender = 10 + number % 11 * 5, ("Male", "Female")[number % 2]
        draw_face(age, gender, "Asian", number, 0).save(root / f"{number}.jpg")
        rows.append((f"{number}.jpg", age, gender))
    return save_table(rows, root)


def save_table(rows, root):
    pd.DataFrame(rows, columns=["image", "label", "group"]).to_csv(root / "labels.csv", index=False)
    return root / "labels.csv"
