"""Label rectification, after Yip et al. (2018), with a record of every change."""

import numpy as np
import pandas as pd

from orderlearn.data.datasets.manifest import RACES
from orderlearn.data.images.status import Status
from orderlearn.data.sampling.settings import RectifySettings

CHANGE_COLUMNS = ["image", "field", "before", "after", "reason"]
YEAR = pd.Timedelta(days=365.25)


def with_crops(manifest: pd.DataFrame, crops: pd.DataFrame) -> pd.DataFrame:
    """Join the manifest with each crop's status. `row` is the index of its crop, or -1."""
    rows = manifest.merge(crops.reset_index(names="row"), how="left", on="image")
    unpacked = rows["problem"] != ""
    rows["row"] = rows["row"].mask(unpacked, -1).astype(int)
    rows[["status", "digest"]] = rows[["status", "digest"]].mask(unpacked, "", axis=0)
    failed = ~unpacked & (rows["status"] != Status.OK)
    why = (rows["status"] + ": " + rows["reason"]).str.removesuffix(": ")
    return rows.assign(problem=rows["problem"].mask(failed, why)).drop(columns="reason")


def rectify(given: pd.DataFrame, settings: RectifySettings) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the repaired rows, in which `problem` marks those to drop, and a table of changes."""
    repair = _Repair(given)
    for field in ("gender", "race"):
        repair.by_majority(field, "subject", "the person's photos")
        repair.by_majority(field, "digest", "the picture's copies")
    if settings.recompute_ages:
        repair.ages_from_births()
    repair.resolve("label", "digest", settings.tolerance, "the labels of the picture's copies")
    dropped = repair.rows[repair.rows["problem"] != ""]
    repair.record(dropped, "dropped", "", "", dropped["problem"])
    return with_groups(repair.rows), pd.concat(repair.changes, ignore_index=True).astype(str)


def with_groups(rows: pd.DataFrame) -> pd.DataFrame:
    """Name the paper's six groups, as in `African-Male`."""
    known = rows["race"].isin(RACES) & (rows["gender"] != "")
    return rows.assign(group=rows["group"].mask(known, rows["race"] + "-" + rows["gender"]))


def majority(values: pd.Series, keys: pd.Series) -> pd.Series:
    """Return the most common value for each key. Keys with a tie are left out."""
    votes = pd.DataFrame({"key": keys, "value": values}).value_counts().reset_index()
    top = votes[votes["count"] == votes.groupby("key")["count"].transform("max")]
    return top.drop_duplicates("key", keep=False).set_index("key")["value"]


class _Repair:
    def __init__(self, given: pd.DataFrame) -> None:
        self.rows = given.copy()
        self.changes: list[pd.DataFrame] = []

    def by_majority(self, field: str, key: str, voters: str) -> None:
        """Give rows with the same `key` their most common `field`, or a blank if there is a tie."""
        disputed = self._disputed(field, key)
        winners = majority(disputed[field], disputed[key])
        self._set(field, disputed[key].map(winners).dropna(), f"majority of {voters}")
        tied = disputed.index[~disputed[key].isin(winners.index)]
        self._set(field, pd.Series("", tied), f"tie among {voters}")

    def ages_from_births(self) -> None:
        """Settle on one birth date for each person, and recompute the ages from it."""
        self.resolve("birth", "subject", YEAR, "the person's birth dates")
        dated = self.rows.dropna(subset=["birth", "taken"])
        birth, taken = dated["birth"].dt, dated["taken"].dt
        before_birthday = 100 * taken.month + taken.day < 100 * birth.month + birth.day
        ages = (taken.year - birth.year - before_birthday).astype(float)
        self._set("label", ages, "recomputed from the birth date")

    def record(
        self, rows: pd.DataFrame, field: str, before: object, after: object, reason: object
    ) -> None:
        values = (rows["image"], field, before, after, reason)
        self.changes.append(pd.DataFrame(dict(zip(CHANGE_COLUMNS, values, strict=True))))

    def resolve(self, field: str, key: str, tolerance: object, what: str) -> None:
        """Resolve conflicts by majority, else by the mean of close values, else drop the rows."""
        disputed = self._disputed(field, key)
        if disputed.empty:
            return
        winners = majority(disputed[field], disputed[key])
        won = disputed[key].isin(winners.index)
        if won.any():
            self._set(field, disputed[key][won].map(winners), f"majority of {what}")
        tied = disputed[~won].groupby(key)[field]
        close = tied.transform("max") - tied.transform("min") <= tolerance
        means = tied.transform("mean")[close]
        if field == "label" and (disputed["label"] % 1 == 0).all():
            means = np.floor(means + 0.5)
        self._set(field, means, f"mean of {what}")
        self.rows.loc[close.index[~close], "problem"] = f"{what} disagree"

    def _disputed(self, field: str, key: str) -> pd.DataFrame:
        rows = self.rows[(self.rows[key] != "") & self.rows[field].notna()]
        rows = rows[rows[field] != ""]
        return rows[rows.groupby(key)[field].transform("nunique") > 1]

    def _set(self, field: str, values: pd.Series, reason: str) -> None:
        if values.empty:
            return
        changed = values[values != self.rows.loc[values.index, field]]
        before = self.rows.loc[changed.index]
        # The table of changes is pushed to the DVC remote, so it must not hold dates of birth.
        old, new = ("", "") if field == "birth" else (before[field], changed)
        self.record(before, field, old, new, reason)
        self.rows.loc[changed.index, field] = changed
