"""Reading a user's labelled images, and reporting what was found."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from orderlearn.api.options import TableOptions
from orderlearn.core.errors import UserError
from orderlearn.core.progress import note
from orderlearn.data.own_data.comparisons import holds_comparisons
from orderlearn.data.own_data.grades import Order
from orderlearn.data.own_data.labels import Labelled, read_labels
from orderlearn.data.own_data.layout import Layout
from orderlearn.data.own_data.missing_codes import check_missing_codes
from orderlearn.data.sampling.units import follow_units, units
from orderlearn.models.card import Card
from orderlearn.order.ranks import OLDEST, look_like_ages


def read_labelled(source: Path, order: Order = (), layout: Layout | None = None) -> Labelled:
    """Read a table or a folder, and print a summary.

    A row with a blank `split` gets the split of its subject's other rows.
    """
    if holds_comparisons(source, layout or Layout()):
        raise UserError(f"{source} holds comparisons, and labels are needed here")
    labelled = read_labels(source, order, layout)
    note(labelled.summary())
    rows = labelled.rows
    sides = follow_units(rows.assign(side=rows["split"], unit=units(rows.assign(digest=""))))
    return replace(labelled, rows=rows.assign(split=sides["side"]))


def read_for(card: Card, source: Path, chosen: TableOptions) -> Labelled:
    """Read labels that are on a model's scale."""
    if chosen.order and card.has_scale:
        raise UserError("--order is for a model of comparisons. This one already has a scale.")
    labelled = read_labelled(source, chosen.order or card.grades, chosen)
    if not labelled.grades:
        refuse_missing_codes(
            labelled.rows, chosen.keep_outliers, card.preprocessing.alignment.faces
        )
    return labelled


def refuse_missing_codes(
    rows: pd.DataFrame, keep_outliers: bool = False, faces: bool = False
) -> None:
    """Refuse numeric labels that look like codes for "missing", or with `keep_outliers` warn.

    With `faces`, if nearly all labels are ages in whole years, impossible ages are refused too.
    """
    labels = rows["label"].to_numpy()
    no_age = (labels < 0) | (labels > OLDEST)
    are_ages = faces and no_age.mean() < 0.05 and not (labels % 1).any()
    check_missing_codes(
        rows, keep_outliers, no_age & (are_ages and look_like_ages(labels[~no_age]))
    )
