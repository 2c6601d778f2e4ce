"""The labels that are most likely wrong, judged by predictions that did not see them."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from orderlearn.data.images.crops import decode_crop
from orderlearn.models.card import Card
from orderlearn.order.ranks import place_of
from orderlearn.render.document import Block, Figure
from orderlearn.render.plotting import WIDTH, Plot, new_plot, png
from orderlearn.render.table import Cell, Number, Table
from orderlearn.render.text import shorten
from orderlearn.report.wording import label_name

LISTED, SHOWN, REFERENCES = 20, 8, 2


def by_suspicion(card: Card, predictions: pd.DataFrame) -> pd.DataFrame:
    """Sort the rows by `suspicion`: how many grades or ranks the label is expected to be off."""
    scale = card.levels or card.ranks
    given = predictions["label"].to_numpy()
    # A label beyond the model's ranks is off by that much more.
    labels = (
        place_of(given, scale) + (given - given.clip(scale[0], scale[-1])) / np.diff(scale).mean()
    )
    off = np.abs(place_of(predictions["score"].to_numpy(), scale) - labels)
    if card.grading:
        p = predictions[card.probability_columns].to_numpy()
        off = (p * np.abs(np.arange(len(scale)) - labels[:, None])).sum(1)
    rows = predictions.assign(suspicion=off.round(4))
    return rows.sort_values("suspicion", ascending=False, kind="stable")


def suspects(card: Card, rows: pd.DataFrame, crops: Sequence[bytes]) -> Iterator[Block]:
    """Yield a figure and a table of the first rows that `by_suspicion` gave."""
    wrong = rows[rows["estimate"] != rows["label"]]
    if wrong.empty:
        yield "The model agrees with every label."
        return
    image = png(
        _beside_references, card, wrong[:SHOWN], rows, crops, synthetic=card.synthetic, small=False
    )
    title = "The most doubtful images, each beside clear examples of its label and of its estimate."
    yield Figure("suspects", title, image, shows_pictures=True)
    cells: list[list[Cell]] = [
        [
            row.image,
            *(label_name(v, card.grades) for v in (row.label, row.estimate)),
            Number(row.suspicion, 2),
        ]
        for row in wrong[:LISTED].itertuples()
    ]
    note = (
        f"Suspicion is how many {'grades' if card.levels else 'ranks'} the label is expected to be "
        "off, by a model that never saw the image. The model may be the one at fault. "
        f"suspects.csv ranks all {len(rows):,} images."
    )
    columns = ["Image", "Label", "Estimate", "Suspicion"]
    yield Table("suspects", "Labels to check first.", columns, cells, [note], card.synthetic)


def _beside_references(
    card: Card, shown: pd.DataFrame, rows: pd.DataFrame, crops: Sequence[bytes]
) -> Plot:
    others, across = rows.drop(shown.index) if len(rows) > 2 * SHOWN else rows, 1 + 2 * REFERENCES
    plot = new_plot(len(shown) * (WIDTH / across + 0.3))
    for panels, row in zip(
        plot.subplots(len(shown), across, squeeze=False), shown.itertuples(), strict=True
    ):
        tiles = [(row.row, f"…{row.image[-23:]}" if len(row.image) > 24 else row.image)]
        for role, value in {"as labelled": row.label, "as estimated": row.estimate}.items():
            # An image is a clear example if both its label and its score are near the value.
            gaps = (others["label"] - value).abs() * 10 + (others["score"] - value).abs()
            for clear in others.loc[gaps.nsmallest(REFERENCES).index].itertuples():
                name = shorten(label_name(clear.label, card.grades), 12)
                tiles.append((clear.row, f"{name}, {role}"))
        for axes, (place, title) in zip(panels, tiles, strict=False):
            axes.imshow(np.asarray(decode_crop(crops[place], 224)))
            axes.set_title(title, size=7, weight="bold" if axes is panels[0] else "normal")
        for axes in panels:
            axes.set_axis_off()
    return plot
