"""Why an image got its estimate: its comparisons with the references (Figures 3 and 4)."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle

from orderlearn.data.images.crops import decode_crop
from orderlearn.models.card import Card
from orderlearn.order.ranks import nearest_rank
from orderlearn.order.relations import Relation
from orderlearn.render.plotting import PURPLE, SKY, WIDTH, YELLOW, new_figure, png, short, styled
from orderlearn.render.wall import Tile, draw_wall, font_size, wrap, write
from orderlearn.report.wording import class_names, label_name, label_noun

COLOURS = (SKY, YELLOW, PURPLE)  # by relation
LEAST_WIDTH, MOST_WIDTH = 8, 34  # in tiles
WINDOW = 25  # the classes that Figure 3 shows
HEADING = 0.7  # the room for a line of labels, in tiles


def draw_explanation(
    card: Card,
    comparisons: np.ndarray,
    chain: int,
    estimate: float,
    crop: bytes,
    pictures: Mapping[str, bytes],
    title: str,
    out: Path,
) -> None:
    """Write Figure 4 for one image. `comparisons` [M, 3] is against all the card's references."""
    drawing = explanation(card, comparisons, chain, estimate, crop, pictures, title, small=False)
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(drawing)


@styled()
def explanation(
    card: Card,
    comparisons: np.ndarray,
    chain: int,
    estimate: float,
    crop: bytes,
    pictures: Mapping[str, bytes],
    title: str,
    small: bool = True,
) -> bytes:
    """The image above its chain's references: a column for each class, the most reliable first."""
    references = _compared(card, comparisons, chain)
    ranks = np.unique(references["rank"])
    longest = max(map(len, class_names(card, ranks)))
    most = MOST_WIDTH if longest <= 3 else WINDOW + 1  # long labels need wider tiles
    across, band = wrap(len(ranks), most), references["row"].max() + 1.2 + HEADING
    height = band * -(-len(ranks) // across)
    width = max(across, LEAST_WIDTH, int(height))  # few classes have many references each
    figure = new_figure(1.25 + WIDTH * height / width)
    top, below = figure.subplots(2, height_ratios=(1.1, WIDTH * height / width))
    name = f"Estimated {label_noun(card)}: {short(label_name(estimate, card.grades), 40)}"
    name += f", in the chain {short(card.chains[chain], 30)}" if len(card.chains) > 1 else ""
    _introduce(top, card, crop, short(title, 70), name)

    names = _names(card, ranks, width)
    line, x = np.divmod(np.arange(len(ranks)), across)
    y = line * band + HEADING
    tiles = [
        Tile(x[i], y[i] + r.row, pictures.get(r.image), COLOURS[r.relation], names[i])
        for i, r in zip(
            np.searchsorted(ranks, references["rank"]), references.itertuples(), strict=True
        )
    ]
    draw_wall(below, tiles, width, height)
    nearest, size = np.abs(ranks - estimate).argmin(), font_size(width, max(map(len, names)))
    for i, name in enumerate(names):
        write(below, x[i] + 0.5, y[i] - 0.3, name, size, "bold" if i == nearest else "normal")
    _outline(below, x[nearest], y[nearest], 1, references["row"].max() + 1)
    return png(figure, card.synthetic, small)


@styled()
def consistency_tiles(card: Card, comparisons: np.ndarray, chain: int, estimate: float) -> bytes:
    """Eq. 4 for the estimate and for a rival candidate, at the references around them."""
    assert card.order is not None
    references = _compared(card, comparisons, chain)
    ranks = np.unique(references["rank"])
    ranks = np.sort(ranks[np.argsort(np.abs(ranks - estimate), kind="stable")[:WINDOW]])
    references = references[references["rank"].isin(ranks)]
    nearest, step = np.abs(ranks - estimate).argmin(), max(1, len(ranks) // 6)
    rival = ranks[nearest + step if nearest + step < len(ranks) else nearest - step]
    x, rows = np.searchsorted(ranks, references["rank"]), references["row"].max() + 1
    width, height = max(len(ranks), 2 * LEAST_WIDTH), rows + HEADING
    names = _names(card, ranks, width)
    figure = new_figure(2 * (WIDTH * height / width + 0.3) + 0.3)
    for axes, candidate in zip(figure.subplots(2), (estimate, rival), strict=True):
        implied = card.order.relation([candidate], references["label"])[0]
        agrees = implied == references["relation"].to_numpy()
        tiles = [
            Tile(column, HEADING + r.row, None, COLOURS[r.relation], str(int(agree)))
            for column, r, agree in zip(x, references.itertuples(), agrees, strict=True)
        ]
        draw_wall(axes, tiles, width, height)
        for column, name in enumerate(names):
            write(axes, column + 0.5, HEADING / 2, name, font_size(width, max(map(len, names))))
        if len(similar := x[implied == Relation.SIMILAR]):
            _outline(axes, similar.min(), HEADING, np.ptp(similar) + 1, rows)
        name, count = short(label_name(candidate, card.grades), 30), (~agrees).sum()
        axes.set_title(f"θ′ = {name}: {count} of these {len(x)} are inconsistent", loc="left")
    figure.legend(handles=_key(card), loc="outside lower left", ncols=3)
    return png(figure, card.synthetic)


def references_in_use(card: Card) -> pd.DataFrame:
    """Indexed as the card's references. `rank` is the class, and `row` the place in it."""
    table, ranks = card.reference_table(), np.array(card.ranks)
    references = pd.DataFrame(card.references, columns=["image", "label", "chain", "place"])
    references["rank"] = ranks[nearest_rank(table.labels, ranks)]
    references = references[table.in_use(card.rule.per_class, card.rule.total)]
    references = references.sort_values("place", kind="stable")
    return references.assign(row=references.groupby(["chain", "rank"]).cumcount())


def _compared(card: Card, comparisons: np.ndarray, chain: int) -> pd.DataFrame:
    references = references_in_use(card)
    references = references[references["chain"] == chain]
    return references.assign(relation=comparisons.argmax(1)[references.index])


def _introduce(axes: Axes, card: Card, crop: bytes, title: str, estimate: str) -> None:
    axes.imshow(np.asarray(decode_crop(crop, 320)), extent=(0, 1, 1, 0))
    axes.set(xlim=(0, WIDTH / 1.1), anchor="W")
    axes.set_axis_off()
    axes.text(1.1, 0.2, title, size=9)
    axes.text(1.1, 0.45, estimate, size=10, weight="bold")
    place = {"bbox_to_anchor": (1.04, 1), "bbox_transform": axes.transData, "borderaxespad": 0}
    heading = "Compared with each reference, the image is:"
    axes.legend(
        handles=_key(card), title=heading, alignment="left", loc="lower left", ncols=3, **place
    )


def _key(card: Card) -> list[Patch]:
    higher, lower = ("older", "younger") if label_noun(card) == "age" else ("higher", "lower")
    names = higher, "similar", lower
    return [Patch(color=colour, label=name) for colour, name in zip(COLOURS, names, strict=True)]


def _names(card: Card, ranks: np.ndarray, width: int) -> list[str]:
    return [short(name, max(7, 140 // width)) for name in class_names(card, ranks)]


def _outline(axes: Axes, x: float, y: float, width: float, height: float) -> None:
    axes.add_patch(Rectangle((x, y), width, height, fill=False, linewidth=1.4, clip_on=False))
