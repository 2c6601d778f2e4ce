"""CLAP2015: images, and for each side a CSV list with `filename` and `age`."""

from pathlib import Path

import pandas as pd

from orderlearn.core.errors import UserError, some
from orderlearn.data.images.files import image_files, visible_files

NAME = "CLAP2015"
TERMS = "CLAP2015 (Escalera et al. 2015) is for research only; ChaLearn's terms apply."
SIDES = {"train": "train", "validation": "val", "test": "test"}


def read(root: Path) -> pd.DataFrame:
    paths: dict[str, list[Path]] = {}
    for path in image_files(root):
        paths.setdefault(path.name, []).append(path)
    rows = pd.concat((_read_list(root, side) for side in SIDES), ignore_index=True)
    if missing := sorted(set(rows["name"]) - set(paths)):
        raise UserError(f"{NAME} lists images that this copy lacks: {some(missing)}")
    found = [_own(paths[row.name], row.split, root) for row in rows.itertuples()]
    return rows.assign(path=found, name=rows["split"] + "/" + rows["name"])


def _read_list(root: Path, side: str) -> pd.DataFrame:
    found = [path for path in visible_files(root, "*.csv") if SIDES[side] in path.stem.lower()]
    if len(found) != 1:
        raise UserError(f"{NAME} needs one .csv with {SIDES[side]} in its name, not {len(found)}")
    try:
        rows = pd.read_csv(
            found[0], usecols=["filename", "age"], dtype={"filename": str, "age": float}
        )
    except ValueError as error:
        raise UserError(f"{found[0].name} needs the columns filename and age: {error}") from None
    names = rows["filename"].fillna("").str.replace(r".*[/\\]", "", regex=True).str.strip()
    return pd.DataFrame({"name": names, "label": rows["age"], "split": side})


def _own(alike: list[Path], side: str, root: Path) -> Path:
    """Each side's folder may number its images anew."""
    if len(alike) > 1:
        own = [path for path in alike if SIDES[side] in str(path.relative_to(root).parent).lower()]
        if len(own) != 1:
            raise UserError(f"{NAME} has {alike[0].name} several times; keep each side in a folder")
        return own[0]
    return alike[0]
