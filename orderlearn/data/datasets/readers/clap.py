"""CLAP2015: images, with the L2RCLIP authors' `total_2015.csv` or one CSV list for each side."""

from pathlib import Path

import pandas as pd

from orderlearn.core.errors import UserError, some
from orderlearn.data.images.files import image_files, visible_files

NAME = "CLAP2015"
TERMS = "CLAP2015 (Escalera et al. 2015) is for research only; ChaLearn's terms apply."
SIDES = {"train": "train", "validation": "val", "test": "test"}
TOTAL = "total_2015.csv"  # its column `database` gives each image's side


def read(root: Path) -> pd.DataFrame:
    paths: dict[str, list[Path]] = {}
    for path in image_files(root):
        paths.setdefault(path.name, []).append(path)
    if total := visible_files(root, TOTAL):
        rows = _read_total(total[0])
    else:
        rows = pd.concat((_read_side(root, side) for side in SIDES), ignore_index=True)
    if missing := sorted(set(rows["name"]) - set(paths)):
        raise UserError(f"{NAME} lists images that this copy lacks: {some(missing)}")
    found = [_choose_file(paths[row.name], row.split, root) for row in rows.itertuples()]
    return rows.assign(path=found, name=rows["split"] + "/" + rows["name"])


def _read_total(path: Path) -> pd.DataFrame:
    rows = _read_list(path, ["filename", "age", "database"])
    sides = rows["database"].map({word: side for side, word in SIDES.items()})
    if unknown := sorted(set(rows["database"][sides.isna()].map(str))):
        raise UserError(f"In {TOTAL}, database must be train, val or test, not {some(unknown)}")
    return rows.assign(split=sides)


def _read_side(root: Path, side: str) -> pd.DataFrame:
    found = [path for path in visible_files(root, "*.csv") if SIDES[side] in path.stem.lower()]
    if len(found) != 1:
        raise UserError(
            f"{NAME} needs {TOTAL}, or else one .csv with {SIDES[side]} in its name, "
            f"not {len(found)}"
        )
    return _read_list(found[0], ["filename", "age"]).assign(split=side)


def _read_list(path: Path, columns: list[str]) -> pd.DataFrame:
    try:
        rows = pd.read_csv(path, usecols=columns, dtype={"filename": str, "age": float})
    except ValueError as error:
        raise UserError(f"{path.name} needs the columns {' and '.join(columns)}: {error}") from None
    names = rows["filename"].fillna("").str.replace(r".*[/\\]", "", regex=True).str.strip()
    return rows.assign(name=names, label=rows["age"])


def _choose_file(paths: list[Path], side: str, root: Path) -> Path:
    """If several files have the listed name, take the one in the folder of this side."""
    if len(paths) == 1:
        return paths[0]
    own = [path for path in paths if SIDES[side] in str(path.relative_to(root).parent).lower()]
    if len(own) != 1:
        raise UserError(
            f"{NAME} has several files named {paths[0].name}. "
            "Keep the images in the folders train, val and test."
        )
    return own[0]
