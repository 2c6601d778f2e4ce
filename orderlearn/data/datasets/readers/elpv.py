"""Solar cells: `labels.csv` has each image's path, its probability of a defect, and its kind."""

from pathlib import Path

import pandas as pd

from orderlearn.core.errors import UserError, some
from orderlearn.data.images.files import visible_files

NAME = "elpv_dataset"
TERMS = (
    "The solar cells (Buerhop-Lutz et al. 2018; Deitsch et al. 2019) are for non-commercial use, "
    "under CC BY-NC-SA 4.0."
)
GRADES = ("functional", "mild", "moderate", "defective")


def read(root: Path) -> pd.DataFrame:
    from sklearn.model_selection import train_test_split  # It takes a second to import.

    found = visible_files(root, "labels.csv")
    if not found:
        raise UserError(f"{NAME} needs data/labels.csv")
    try:
        table = pd.read_csv(found[0], sep=r"\s+", header=None, dtype={0: str, 1: float, 2: str})
        names, defects, kinds = (table[column] for column in range(3))
        labels = (3 * defects).round()
        # No split is published. This one is stratified by grade and kind.
        strata = labels.astype(int).astype(str) + kinds
        _, test = train_test_split(table.index, test_size=0.25, random_state=0, stratify=strata)
    except (KeyError, ValueError) as error:
        raise UserError(f"labels.csv needs a path, a probability and a kind: {error}") from None
    paths = [found[0].parent / "images" / Path(name).name for name in names]
    if missing := [path.name for path in paths if not path.is_file()]:
        raise UserError(f"{NAME} lists images that this copy lacks: {some(missing)}")
    rows = pd.DataFrame({"path": paths, "name": names, "label": labels, "split": "train"})
    rows.loc[test, "split"] = "test"
    return rows
