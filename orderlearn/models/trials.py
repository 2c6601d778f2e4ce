"""A training stage's output: a copy of its split, and a trial (one run) per seed and fold."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from orderlearn.core.errors import UserError
from orderlearn.core.progress import progress
from orderlearn.data.datasets.manifest import About

MEMBERSHIP = "membership.parquet"
SPACE, SPACE_IMAGES, SPACE_AXES = "space.npz", 1000, 50


class Trial(NamedTuple):
    seed: int
    fold: int
    rows: pd.DataFrame
    grades: tuple[str, ...] = ()

    def folder(self, parent: Path) -> Path:
        return parent / f"seed{self.seed}_fold{self.fold}"

    @property
    def training(self) -> pd.DataFrame:
        return self.rows[self.rows["side"] == "train"]

    @property
    def held_out(self) -> pd.DataFrame:
        return self.rows[self.rows["side"] != "train"]


def trials(split: Path, seeds: int) -> Iterator[Trial]:
    folds = list(pd.read_parquet(split / "rows.parquet").groupby("fold"))
    grades = About.model_validate_json((split / "about.json").read_bytes()).grades
    every = [Trial(seed, fold, rows, grades) for seed in range(seeds) for fold, rows in folds]
    yield from progress(every, "Seeds and folds") if len(every) > 1 else every


def seeds_in(folder: Path) -> int:
    return len(list(folder.glob("seed*_fold0")))


def copy_split(split: Path, out: Path) -> None:
    for name in ("rows.parquet", "about.json"):
        shutil.copyfile(split / name, out / name)


def check_same_split(parent: Path, split: Path) -> None:
    if (parent / "rows.parquet").read_bytes() != (split / "rows.parquet").read_bytes():
        raise UserError(
            f"{parent.name} was trained on another split than {split.name}, "
            "so it may have seen these test images"
        )


def check_unseen(parent: Path, split: Path) -> None:
    """Refuse a parent model that was trained on a picture that this split holds out."""
    seen, rows = (pd.read_parquet(folder / "rows.parquet") for folder in (parent, split))
    seen = seen[(seen["side"] == "train") & (seen["fold"] == 0)]
    # Picture ids differ between datasets, so exact copies are matched by their digests too.
    copies = rows.loc[rows["digest"].isin(seen["digest"]), "picture"]
    trained_on = rows["picture"].isin({*seen["picture"], *copies} - {""})
    shared = rows[(rows["side"] != "train") & trained_on]
    if len(shared):
        raise UserError(
            f"{parent.name} was trained on {shared['image'].nunique():,} of the pictures that "
            f"{split.name} holds out"
        )
