"""A user's labelled images, and what to tell the user about them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from orderlearn.core.errors import UserError, some
from orderlearn.core.progress import note
from orderlearn.order.ranks import OLDEST, look_like_ages
from orderlearn.own_data.labels import Labelled, read_labels
from orderlearn.own_data.layout import Layout
from orderlearn.sampling.units import follow_units, units

FAR = 5  # times the range of the other labels


def read_labelled(
    source: Path, order: Sequence[str] | str = (), layout: Layout | None = None
) -> Labelled:
    """With a blank `split` taken from the rest of its subject."""
    labelled = read_labels(source, order, layout)
    note(labelled.summary())
    rows = labelled.rows
    sides = follow_units(rows.assign(side=rows["split"], unit=units(rows.assign(digest=""))))
    return replace(labelled, rows=rows.assign(split=sides["side"]))


def far_out(rows: pd.DataFrame, faces: bool) -> str:
    """Names labels such as 99 among grades, or −1 among ages, which mostly stand for "unknown"."""
    labels = rows["label"].to_numpy()
    distinct = np.unique(labels)
    if len(distinct) < 3:
        return ""
    widest = np.diff(distinct).argmax()
    above = labels > distinct[widest]
    odd = above if above.mean() < 0.5 else ~above
    if not 0 < FAR * np.ptp(labels[~odd]) < distinct[widest + 1] - distinct[widest]:
        odd = (labels < 0) | (labels > OLDEST)
        if not (0 < odd.mean() < 0.25 and faces and look_like_ages(labels[~odd])):
            return ""
    return (
        f"The label {some(f'{label:g}' for label in np.unique(labels[odd]))} lies far from the "
        f"others, {labels[~odd].min():g} to {labels[~odd].max():g}: {some(rows['image'][odd], 3)}"
    )


def refuse_missing_codes(rows: pd.DataFrame, keep_outliers: bool = False) -> None:
    """Refuse numeric labels that look like codes for "missing", or only note them."""
    if odd := far_out(rows, faces=True):
        if not keep_outliers:
            raise UserError(odd)
        note(odd)
