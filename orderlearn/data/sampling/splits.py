"""Assigning each image of each fold to a side: the training, validation or test set."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from orderlearn.core.errors import UserError
from orderlearn.data.images.status import Status
from orderlearn.data.sampling.balance import balanced_set
from orderlearn.data.sampling.rectify import rectify, with_groups
from orderlearn.data.sampling.settings import RectifySettings, SplitSettings
from orderlearn.data.sampling.units import (
    follow_units,
    hold_out,
    in_label_order,
    leaks,
    units,
    with_leaks,
)

COLUMNS = ["fold", "side", "image", "row", "source", "label", "subject", "gender", "race", "group"]
COLUMNS += ["status", "digest", "picture", "fingerprint", "votes"]
COLUMNS += ["leaked_picture", "leaked_exactly", "leaked_person"]


def split(
    given: pd.DataFrame,
    rectified: pd.DataFrame,
    lists: pd.DataFrame | None,
    settings: SplitSettings,
    repairs: RectifySettings,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the rows of every fold, and the repairs made. `given` has the unrepaired labels."""
    keep_together = settings.exclusive or settings.published
    given = given.assign(unit=units(given) if keep_together else np.arange(len(given)))
    rectified = rectified.assign(unit=given["unit"])
    folds, changes = [], []
    for fold, rows in enumerate(_partitions(given, rectified, lists, settings)):
        if not settings.exclusive or settings.published or (rows["split"] != "").any():
            rows, changed = _repair_without_test(rows, settings, repairs)
            changes.append(changed.assign(fold=fold))
        rows = _select(rows, settings).assign(fold=fold)
        if rows.loc[rows["side"] == "train", "label"].nunique() < 2:
            raise UserError("Fewer than two different labels are left to train on")
        folds.append(with_leaks(rows).filter(COLUMNS))
    return pd.concat(folds, ignore_index=True), pd.concat(changes or [pd.DataFrame()])


def _partitions(
    given: pd.DataFrame,
    rectified: pd.DataFrame,
    lists: pd.DataFrame | None,
    settings: SplitSettings,
) -> Iterator[pd.DataFrame]:
    if settings.published:
        assert lists is not None
        for _, listed in lists[lists["list"] == settings.published].groupby("fold"):
            yield _published(given, listed, settings)
        return
    rows = rectified if settings.exclusive else given
    if settings.folds == "subject":
        yield from _leave_one_person_out(rows[rows["row"] >= 0], settings)
    elif settings.folds > 1:
        yield from _folds(rows[rows["problem"] == ""], settings.folds, settings)
    elif (given["split"] != "").any():
        usable = given[given["problem"] == ""]
        rows = _fill_sides(usable.assign(side=usable["split"]), settings)
        # Validation rows that copy a training picture would make the intervals too narrow.
        copies = leaks(with_leaks(rows[rows["side"] != "test"]), "picture", "validation")
        rows.loc[copies.index[copies], "problem"] = "a copy of a training picture"
        yield rows
    else:
        yield _fill_sides(rows[rows["problem"] == ""].assign(side=""), settings)


def _published(given: pd.DataFrame, listed: pd.DataFrame, settings: SplitSettings) -> pd.DataFrame:
    listed = listed.drop_duplicates("image").set_index("image")
    rows = given[given["row"] >= 0].copy()
    for column in ("label", "gender", "race"):
        stated = listed[column].dropna()
        if len(stated):
            rows[column] = rows["image"].map(stated).fillna(rows[column]).astype(rows[column].dtype)
    rows["side"] = rows["image"].map(listed["side"]).fillna("")
    rows["group_listed"] = rows["image"].isin(listed["gender"].dropna().index)
    # The validation set comes from the published training list, so `extend` does not change it.
    training = rows[rows["side"] == "train"]
    rows.loc[hold_out(training, settings.validation, settings.seed), "side"] = "validation"
    if not settings.extend:
        return rows[rows["side"] != ""]
    rows = follow_units(rows)
    rest = _fill_sides(rows[(rows["side"] == "") & (rows["problem"] == "")], settings)
    rows = pd.concat([rows[rows["side"] != ""], rest]).sort_index()
    # An extended split need not match the published list, so rows that leak into test are dropped.
    test = rows["side"] == "test"
    return rows[test | ~rows["unit"].isin(rows.loc[test, "unit"])]


def _folds(rows: pd.DataFrame, count: int, settings: SplitSettings) -> Iterator[pd.DataFrame]:
    ordered = in_label_order(rows, settings.seed)
    if len(ordered) < count:
        raise UserError(f"{count} folds need at least as many people, not {len(ordered)}")
    for fold in range(count):
        yield _test_on(rows, rows["unit"].isin(ordered[fold::count]), settings)


def _leave_one_person_out(rows: pd.DataFrame, settings: SplitSettings) -> Iterator[pd.DataFrame]:
    if (rows["subject"] == "").any():
        raise UserError("folds: subject needs the subject of every image")
    scored = rows[rows["label"].between(*settings.labels)] if settings.labels else rows
    if scored.empty:
        raise UserError("No image has a label within `labels`")
    for unit in scored["unit"].unique():
        yield _test_on(rows, rows["unit"] == unit, settings)


def _test_on(rows: pd.DataFrame, test: pd.Series, settings: SplitSettings) -> pd.DataFrame:
    return _fill_sides(rows.assign(side=np.where(test, "test", ""), split=""), settings)


def _fill_sides(rows: pd.DataFrame, settings: SplitSettings) -> pd.DataFrame:
    """Give every row a side, and hold out a test and a validation set if there is none yet."""
    rows = follow_units(rows)
    rows["side"] = rows["side"].replace("", "train")
    for side, share in (("test", settings.test), ("validation", settings.validation)):
        if not (rows["side"] == side).any():
            rows.loc[hold_out(rows[rows["side"] == "train"], share, settings.seed), "side"] = side
    return rows


def _repair_without_test(
    rows: pd.DataFrame, settings: SplitSettings, repairs: RectifySettings
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Repair all labels but the test set's, so that test labels cannot leak into training."""
    test = rows["side"] == "test"
    repaired, changes = rectify(rows[~test], repairs)
    if settings.published and not settings.extend:
        repaired, changes = _restore_published(rows[~test], repaired, changes)
    return pd.concat([repaired, with_groups(rows[test])]).sort_index(), changes


def _restore_published(
    listed: pd.DataFrame, repaired: pd.DataFrame, changes: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Undo repairs that alter a published list: keep its readable images and its stated groups."""
    unreadable, stated = listed["status"] == Status.UNREADABLE, listed["group_listed"]
    repaired = repaired.assign(problem=listed["problem"].where(unreadable, ""))
    groups = ["gender", "race", "group"]
    repaired.loc[stated, groups] = with_groups(listed).loc[stated, groups]
    undone = (changes["field"] == "dropped") & ~changes["image"].isin(listed["image"][unreadable])
    undone |= changes["field"].isin(groups) & changes["image"].isin(listed["image"][stated])
    return repaired, changes[~undone]


def _select(rows: pd.DataFrame, settings: SplitSettings) -> pd.DataFrame:
    # A benchmark's test images all count, even those in which no face was found.
    counts_anyway = bool(settings.published) or settings.folds == "subject"
    rows = rows[(rows["problem"] == "") | (counts_anyway & (rows["side"] == "test"))]
    if settings.labels:
        rows = rows[rows["label"].between(*settings.labels)]
    if settings.balanced:
        # Each side is balanced separately, so that no test label affects the training set.
        sides = [balanced_set(side, settings.seed) for _, side in rows.groupby("side")]
        rows = pd.concat(sides).sort_index()
    return rows
