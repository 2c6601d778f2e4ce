"""Published split lists, each read into rows of `source, filename, label, fold, side`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

# Finds a list's file, checked against its hash.
Fetch = Callable[[str], Path]

SIDES = ("train", "test")


def utk_21_60(fetch: Fetch) -> pd.DataFrame:
    rows = pd.concat(pd.read_csv(fetch(f"utk_{side}.csv")).assign(side=side) for side in SIDES)
    # Its ages count from 21.
    return rows.assign(source="utkface", filename=rows["file"], label=rows["age"] + 21, fold=0)


def balanced(fetch: Fetch) -> pd.DataFrame:
    # Single spaces: `id` is empty but for MORPH.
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
    """Train on the first third and test on the rest; then on the second."""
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
    # Gender and race are coded differently in each setting, so MORPH's own are used.
    rows = pd.concat(parts).rename(columns={"age": "label"})
    return rows[["filename", "label", "fold", "side"]].assign(source="morph")


LISTS: dict[str, Callable[[Fetch], pd.DataFrame]] = {
    "utk_21_60": utk_21_60,
    "balanced": balanced,
    "morph_a": morph_a,
    "morph_b": morph_b,
    "morph_c": partial(_cross_validation, "SettingC.txt"),
    "morph_d": partial(_cross_validation, "SettingD.txt"),
}
