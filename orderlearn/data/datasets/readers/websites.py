"""Rated web pages: two lists of `image,mean_score` beside the screenshots in `resized/`."""

from pathlib import Path

import pandas as pd

from orderlearn.core.errors import UserError, some
from orderlearn.data.images.files import visible_files

NAME = "WebsiteAesthetics"
TERMS = (
    "The rated web pages (Reinecke and Gajos 2014; split by Delitzas, Chatzidimitriou and "
    "Symeonidis 2023) are for non-commercial use, under CC BY-NC-SA 3.0."
)
LISTS = {"train": "train_means_list.csv", "test": "test_list.csv"}


def read(root: Path) -> pd.DataFrame:
    rows = pd.concat(_read_list(root, name).assign(split=side) for side, name in LISTS.items())
    if missing := [row.name for row in rows.itertuples() if not row.path.is_file()]:
        raise UserError(f"{NAME} lists images that this copy lacks: {some(missing)}")
    return rows


def _read_list(root: Path, name: str) -> pd.DataFrame:
    found = visible_files(root, name)
    if not found:
        raise UserError(f"{NAME} needs rating-based-dataset/preprocess/{name}")
    try:
        table = pd.read_csv(found[0], usecols=["image", "mean_score"], dtype=str)
        # Python parses each score exactly. The last digit from pandas can depend on its version.
        scores = table["mean_score"].map(float)
    except ValueError as error:
        raise UserError(f"{name} needs the columns image and mean_score: {error}") from None
    # The listed paths start with a slash, but are relative to `resized/`.
    names = table["image"].fillna("").str.lstrip("/")
    if outside := [image for image in names if ".." in Path(image).parts]:
        raise UserError(f"{name} names files outside resized/: {some(outside)}")
    paths = [found[0].parent / "resized" / image for image in names]
    return pd.DataFrame({"path": paths, "name": names, "label": scores})
