"""Published split lists, each read into rows of `source, filename, label, fold, side`."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from orderlearn.core.errors import UserError
from orderlearn.data.datasets.readers import crowdbeauty, hci

# Given the name of a list's file, returns the path of a copy that has been checked.
Fetch = Callable[[str], Path]

SIDES = ("train", "test")


def utk_21_60(fetch: Fetch) -> pd.DataFrame:
    rows = pd.concat(pd.read_csv(fetch(f"utk_{side}.csv")).assign(side=side) for side in SIDES)
    # The lists store the true age minus 21.
    return rows.assign(source="utkface", filename=rows["file"], label=rows["age"] + 21, fold=0)


def balanced(fetch: Fetch) -> pd.DataFrame:
    # Split on single spaces, because the column `id` is empty except in MORPH's rows.
    rows = pd.concat(
        pd.read_csv(fetch(f"Balanced_{side}.txt"), sep=" ").assign(side=side) for side in SIDES
    )
    return rows.assign(
        source=rows["database"].replace("utk", "utkface"),
        label=rows["age"],
        gender=rows["gender"].map({0: "Male", 1: "Female"}),
        race=rows["race"].map({0: "European", 1: "African", 2: "Asian"}),
        fold=0,
    )


def morph_a(fetch: Fetch) -> pd.DataFrame:
    return _morph(
        [
            pd.read_csv(fetch(f"SettingA_fold{fold}_{side}.txt")).assign(fold=fold, side=side)
            for fold in range(5)
            for side in SIDES
        ]
    )


def morph_b(fetch: Fetch) -> pd.DataFrame:
    """Fold 0 trains on the first third and fold 1 on the second. Each tests on the rest."""
    thirds = [pd.read_csv(fetch(f"SettingB_fold{third}.txt"), sep=" ") for third in range(3)]
    return _morph(
        [
            rows.assign(fold=fold, side="train" if third == fold else "test")
            for fold in range(2)
            for third, rows in enumerate(thirds)
        ]
    )


def _cross_validation(name: str, fetch: Fetch) -> pd.DataFrame:
    rows = pd.read_csv(fetch(name), sep="\t")
    return _morph(
        [
            rows.assign(fold=fold, side=(rows["fold"] == fold).map({True: "test", False: "train"}))
            for fold in range(5)
        ]
    )


def _morph(parts: list[pd.DataFrame]) -> pd.DataFrame:
    # Gender and race are coded differently in each setting, so they are taken from MORPH itself.
    rows = pd.concat(parts).rename(columns={"age": "label"})
    return rows[["filename", "label", "fold", "side"]].assign(source="morph")


def hci_by_position(fetch: Fetch) -> pd.DataFrame:
    """Cut each decade's list into the usual 210, 5 and 50 images, as the lists give no split."""
    decades = []
    for decade in hci.GRADES:
        rows = _read_pairs(fetch(f"{decade}.txt"), hci.GRADES)
        place = rows.index * 265 // len(rows)
        sides = ["train" if at < 210 else "validation" if at < 215 else "test" for at in place]
        decades.append(rows.assign(side=sides))
    return pd.concat(decades).assign(source="hci", fold=0)


def crowdbeauty_joined(fetch: Fetch) -> pd.DataFrame:
    """Join the training lists of the four categories, and likewise their test lists."""
    grades = [f"{grade}.0" for grade in range(1, len(crowdbeauty.GRADES) + 1)]
    rows = pd.concat(
        _read_pairs(fetch(f"{category}_{side}.txt"), grades).assign(side=side)
        for category in crowdbeauty.CATEGORIES
        for side in SIDES
    )
    return rows.assign(source="crowdbeauty", fold=0)


def _read_pairs(path: Path, grades: Sequence[str]) -> pd.DataFrame:
    """Read lines of a file name and a grade. The label is the grade's index in `grades`."""
    rows = []
    for line in path.read_text("ascii", "replace").splitlines():
        fields = line.split()
        if len(fields) != 2 or fields[1] not in grades:
            raise UserError(f"Each line of {path} must be a file name and a grade, not {line!r}")
        rows.append((fields[0], grades.index(fields[1])))
    return pd.DataFrame(rows, columns=["filename", "label"])


LISTS: dict[str, Callable[[Fetch], pd.DataFrame]] = {
    "utk_21_60": utk_21_60,
    "balanced": balanced,
    "morph_a": morph_a,
    "morph_b": morph_b,
    "morph_c": partial(_cross_validation, "SettingC.txt"),
    "morph_d": partial(_cross_validation, "SettingD.txt"),
    "hci": hci_by_position,
    "crowdbeauty": crowdbeauty_joined,
}
