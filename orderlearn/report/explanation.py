"""Plots that explain an estimate by the image's comparisons with the references (Figures 3, 4)."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.patches import Patch

from orderlearn.data.images.crops import decode_crop
from orderlearn.methods.order.card import OrderCard
from orderlearn.order.ranks import nearest_rank
from orderlearn.order.relations import Relation
from orderlearn.render.plotting import PURPLE, SKY, WIDTH, YELLOW, Plot, new_plot, png
from orderlearn.render.text import shorten
from orderlearn.render.wall import Tile, Wall
from orderlearn.report.wording import class_names, label_name, label_noun

COLOURS = (SKY, YELLOW, PURPLE)  # These are indexed by `Relation`.
WINDOW = 25  # Figure 3 shows this many classes.


def draw_explanation(
    card: OrderCard,
    comparisons: np.ndarray,
    chain: int,
    estimate: float,
    crop: bytes,
    pictures: Mapping[str, bytes],
    title: str,
    out: Path,
) -> None:
    """Write Figure 4 for one image. `comparisons` [M, 3] is against all the card's references."""
    references = compared_references(card, comparisons, chain)
    arguments = card, references, estimate, crop, pictures, title
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(png(among_references, *arguments, synthetic=card.synthetic, small=False))


def among_references(
    card: OrderCard,
    references: pd.DataFrame,
    estimate: float,
    crop: bytes,
    pictures: Mapping[str, bytes],
    title: str,
) -> Plot:
    """Plot the image above its references: a column for each class, the most reliable on top."""
    ranks, columns = np.unique(references["rank"], return_inverse=True)
    names = class_names(card, ranks)
    max_width = 34 if max(map(len, names)) <= 3 else 26  # Long labels need wider tiles.
    wall = Wall(names, references["row"].max() + 1, 8, max_width)
    plot = new_plot(1.25 + wall.inches)
    top, below = plot.subplots(2, height_ratios=(1.1, wall.inches))

    chain = shorten(card.chains[references["chain"].iloc[0]], 30)
    verdict = f"Estimated {label_noun(card)}: {shorten(label_name(estimate, card.grades), 40)}"
    verdict += f"; likeliest chain: {chain}" if len(card.chains) > 1 else ""
    top.imshow(np.asarray(decode_crop(crop, 320)), extent=(0, 1, 1, 0))
    top.set(xlim=(0, WIDTH / 1.1), anchor="W")
    top.set_axis_off()
    top.text(1.1, 0.2, shorten(title, 70), size=9)
    top.text(1.1, 0.45, verdict, size=10, weight="bold")
    place = {"bbox_to_anchor": (1.04, 1), "bbox_transform": top.transData, "borderaxespad": 0}
    lead = "Compared with each reference, the image is:"
    handles = _legend(card)
    top.legend(handles=handles, title=lead, alignment="left", loc="lower left", ncols=3, **place)

    tiles = (
        Tile(column, r.row, pictures.get(r.image), COLOURS[r.relation], wall.headings[column])
        for column, r in zip(columns, references.itertuples(), strict=True)
    )
    nearest = int(np.abs(ranks - estimate).argmin())
    wall.draw(below, tiles, bold=nearest)
    wall.outline(below, nearest, nearest)
    return plot


def consistency_tiles(card: OrderCard, references: pd.DataFrame, estimate: float) -> Plot:
    """Plot Eq. 4 for the estimate and for a rival candidate, at the references around them."""
    window = sorted(set(references["rank"]), key=lambda rank: (abs(rank - estimate), rank))[:WINDOW]
    references = references[references["rank"].isin(window)]
    ranks, columns = np.unique(references["rank"], return_inverse=True)
    nearest, step = np.abs(ranks - estimate).argmin(), max(1, len(ranks) // 6)
    rival = ranks[nearest + step if nearest + step < len(ranks) else nearest - step]
    wall = Wall(class_names(card, ranks), references["row"].max() + 1, 16, WINDOW)
    plot = new_plot(2 * wall.inches + 0.9)
    for axes, candidate in zip(plot.subplots(2), (estimate, rival), strict=True):
        implied = card.order.relation([candidate], references["label"])[0]
        agrees = implied == references["relation"].to_numpy()
        cells = zip(columns, references.itertuples(), agrees, strict=True)
        wall.draw(axes, (Tile(c, r.row, None, COLOURS[r.relation], f"{a:d}") for c, r, a in cells))
        if len(similar := columns[implied == Relation.SIMILAR]):
            wall.outline(axes, similar.min(), similar.max())
        name, count = shorten(label_name(candidate, card.grades), 30), (~agrees).sum()
        axes.set_title(f"θ′ = {name}: {count} of these {len(agrees)} are inconsistent", loc="left")
    plot.legend(handles=_legend(card), loc="outside lower left", ncols=3)
    return plot


def references_in_use(card: OrderCard) -> pd.DataFrame:
    """Return the references in use, with their class (`rank`) and their place in it (`row`)."""
    table, ranks = card.reference_table(), np.array(card.ranks)
    references = pd.DataFrame(card.references, columns=["image", "label", "chain", "place"])
    references["rank"] = ranks[nearest_rank(table.labels, ranks)]
    references = references[table.in_use(card.rule.per_class, card.rule.total)]
    references = references.sort_values("place", kind="stable")
    return references.assign(row=references.groupby(["chain", "rank"]).cumcount())


def compared_references(card: OrderCard, comparisons: np.ndarray, chain: int) -> pd.DataFrame:
    """Return the references of one chain, with the image's most probable `relation` to each."""
    references = references_in_use(card)
    references = references[references["chain"] == chain]
    return references.assign(relation=comparisons.argmax(1)[references.index])


def _legend(card: OrderCard) -> list[Patch]:
    higher, lower = ("older", "younger") if label_noun(card) == "age" else ("higher", "lower")
    names = higher, "similar", lower
    return [Patch(color=colour, label=name) for colour, name in zip(COLOURS, names, strict=True)]
