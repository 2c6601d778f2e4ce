"""AADB: one folder of images, and a list of names and scores for each side of its split.

AADB has two test lists. This reader takes `Test`, which divides the 9,958 images with `Train` and
`Validation`, and ignores `TestNew`. docs/pipeline.md gives the evidence.
"""

from pathlib import Path

import pandas as pd

from orderlearn.core.errors import UserError, some
from orderlearn.data.images.files import image_files, visible_files

NAME = "AADB"
TERMS = "AADB (Kong et al. 2016) is for research only; its photos keep their own licences."


def read(root: Path) -> pd.DataFrame:
    # Both image folders use the same names. The 256-pixel copies sort last, so they are taken.
    paths = {path.name: path for path in image_files(root)}
    rows = pd.concat(_read_list(root, side) for side in ("train", "validation", "test"))
    if repeated := sorted(set(rows["name"][rows["name"].duplicated()])):
        raise UserError(f"{NAME} lists images more than once: {some(repeated)}")
    if missing := sorted(set(rows["name"]) - set(paths)):
        raise UserError(f"{NAME} lists images that this copy lacks: {some(missing)}")
    return rows.assign(path=rows["name"].map(paths))


def _read_list(root: Path, side: str) -> pd.DataFrame:
    name = f"imgList{side.title()}Regression_score.txt"
    found = visible_files(root, name)
    if not found:
        raise UserError(f"{NAME} needs imgListFiles_label/{name} beside its images")
    try:
        rows = pd.read_csv(found[0], sep=r"\s+", names=["name", "label"], dtype={"label": float})
    except ValueError as error:
        raise UserError(f"Each line of {name} must be a name and a score: {error}") from None
    return rows.assign(split=side)
