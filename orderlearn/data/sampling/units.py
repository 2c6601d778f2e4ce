"""A unit is a set of images of one person or one picture, which a split must keep together."""

import numpy as np
import pandas as pd


def pictures(rows: pd.DataFrame) -> pd.Series:
    """Return the id that copies share: `picture`, or `digest` if near copies were not searched."""
    return rows["picture" if "picture" in rows else "digest"]


def units(rows: pd.DataFrame) -> pd.Series:
    """Give each row the number of its unit. Two people who share a picture are one unit."""
    return pd.Series(linked([rows["subject"].to_numpy(), pictures(rows).to_numpy()]), rows.index)


def linked(columns: list[np.ndarray]) -> np.ndarray:
    """Number the connected groups of rows that share a non-empty value in any of the columns."""
    # SciPy is slow to import, and `predict` does not need it.
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    index = np.arange(len(columns[0]))
    firsts = [
        np.where(keys != "", pd.Series(index).groupby(keys).transform("first"), index)
        for keys in columns
    ]
    edges = (np.tile(index, len(columns)), np.concatenate(firsts))
    links = coo_array((np.ones(len(edges[0])), edges), shape=(len(index), len(index)))
    return connected_components(links, directed=False)[1]


def follow_units(rows: pd.DataFrame) -> pd.DataFrame:
    """Give each row without a side the side of the other rows of its unit."""
    rows = rows.copy()
    for side in ("test", "validation", "train"):
        joins = (rows["side"] == "") & rows["unit"].isin(rows.loc[rows["side"] == side, "unit"])
        rows.loc[joins, "side"] = side
    return rows


def in_label_order(rows: pd.DataFrame, seed: int) -> np.ndarray:
    """Sort the units by mean label, with ties shuffled, so every nth is a stratified sample."""
    means = rows.groupby("unit", sort=False)["label"].mean()
    return means.sample(frac=1, random_state=seed).sort_values(kind="stable").index.to_numpy()


def nested_order(labels: pd.Series, seed: int) -> np.ndarray:
    """Order the index so that its first n entries are a stratified sample, for every n."""
    ordered = labels.sample(frac=1, random_state=seed).sort_values(kind="stable").index.to_numpy()
    # Multiples of the golden ratio fill the range 0–1 evenly, however many are taken.
    turns = np.arange(len(ordered)) * (5**0.5 - 1) / 2 % 1
    turns[-1] = 0  # The highest label comes as early as the lowest.
    return ordered[np.argsort(turns, kind="stable")]


def validation_share(count: int) -> float:
    """A small dataset holds out a larger share, so that its error and intervals are reliable."""
    return 0.2 if count < 2000 else 0.1


def hold_out(rows: pd.DataFrame, share: float, seed: int) -> pd.Index:
    """Return the index of the rows of about `share` of the units, stratified by label."""
    ordered = in_label_order(rows, seed)
    count = min(max(1, round(share * len(ordered))), len(ordered) - 1) if share else 0
    if count < 1:
        return rows.index[:0]
    # Taking the middle of each stratum leaves the lowest and highest labels in the training set.
    places = ((np.arange(count) + 0.5) * len(ordered) / count).astype(int)
    return rows.index[rows["unit"].isin(ordered[places])]


def leaks(rows: pd.DataFrame, key: str, side: str = "test") -> pd.Series:
    """Mark the rows of `side` whose `subject`, `picture` or `digest` is on another side too."""
    own = rows["side"] == side
    return own & (rows[key] != "") & rows[key].isin(rows.loc[~own, key])


def with_leaks(rows: pd.DataFrame) -> pd.DataFrame:
    """Mark the test rows whose picture or person is also on another side."""
    rows = rows.assign(picture=pictures(rows))
    return rows.assign(
        leaked_picture=leaks(rows, "picture"),
        leaked_exactly=leaks(rows, "digest"),
        leaked_person=leaks(rows, "subject"),
    )
