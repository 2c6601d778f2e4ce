"""Adding the column `picture`, an id that all exact and near copies of an image share."""

from collections.abc import Sequence

import pandas as pd

from orderlearn.data.copies.fingerprints import fingerprints
from orderlearn.data.copies.grouping import group_copies
from orderlearn.data.sampling.units import linked


def with_pictures(given: pd.DataFrame, crops: Sequence[bytes]) -> pd.DataFrame:
    """Add `fingerprint`, and `picture`: the lowest `digest` among the copies, or "" if unread.

    `given["row"]` is each image's index into `crops`.
    """
    read = given[given["digest"] != ""]
    near = group_copies(_Selection(crops, read["row"].tolist()), read["image"].tolist())
    groups = linked([read["digest"].to_numpy(), near.astype(str)])
    ordered = read["digest"].argsort().to_numpy()
    names = read["digest"].iloc[ordered].groupby(groups[ordered]).transform("first")
    prints = pd.Series(map(bytes, fingerprints(crops)), dtype=object)
    return given.assign(
        picture=names.reindex(given.index, fill_value=""),
        fingerprint=given["row"].map(prints).fillna(b""),
    )


class _Selection(Sequence[bytes]):
    """A lazy view of some of the crops, which stay on disk until they are needed."""

    def __init__(self, crops: Sequence[bytes], rows: list[int]) -> None:
        self._crops, self._rows = crops, rows

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: int) -> bytes:  # type: ignore[override]
        return self._crops[self._rows[index]]
