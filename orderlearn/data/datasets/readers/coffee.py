"""Coffee leaves: `dataset.csv` grades each `leaf/<id>.jpg` by its share of diseased area."""

import math
from pathlib import Path

import numpy as np
import pandas as pd

from orderlearn.core.errors import UserError, some
from orderlearn.data.images.files import visible_files

NAME = "CoffeeLeaves"
TERMS = "The coffee leaves (Esgario, Krohling and Ventura 2020) are under the MIT licence."
GRADES = ("healthy", "very low", "low", "high", "very high")


def read(root: Path) -> pd.DataFrame:
    found = visible_files(root, "dataset/dataset.csv") or visible_files(root, "dataset.csv")
    if not found:
        raise UserError(f"{NAME} needs classification/dataset/dataset.csv")
    try:
        table = pd.read_csv(found[0], usecols=["id", "severity"], dtype=int)
    except ValueError as error:
        raise UserError(f"dataset.csv needs the columns id and severity: {error}") from None
    names = table["id"].astype(str) + ".jpg"
    paths = [found[0].parent / "leaf" / name for name in names]
    if missing := [path.name for path in paths if not path.is_file()]:
        raise UserError(f"{NAME} lists images that this copy lacks: {some(missing)}")
    labels, sides = table["severity"].astype(float), authors_split(len(table))
    return pd.DataFrame({"path": paths, "name": names, "label": labels, "split": sides})


def authors_split(count: int) -> np.ndarray:
    """The authors shuffle the rows with the seed 150, and cut them at 70% and 85%."""
    places = np.argsort(np.random.RandomState(150).permutation(count))
    cuts = [math.ceil(share * count) for share in (0.7, 0.85)]
    return np.array(["train", "validation", "test"])[np.searchsorted(cuts, places, "right")]
