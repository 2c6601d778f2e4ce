"""A contact sheet: a page of pictures in their order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from orderlearn.render.templates import filled

SECTION = 200  # A browser lays out only the sections that are on the screen.
OVERVIEW = 16
MARK = '<meta name="generator" content="orderlearn contact sheet">'


class Tile(NamedTuple):
    name: str
    score: float
    picture: str  # the address of the thumbnail
    link: str  # the address of the whole picture


def evenly_spaced(count: int, most: int) -> np.ndarray:
    """Return at most so many places among `count`, from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def sheet_page(title: str, tiles: Sequence[Tile], left_out: Sequence[tuple[str, str]] = ()) -> str:
    """`tiles` come lowest first. `left_out` has the name and status of images without a score."""
    overview = evenly_spaced(len(tiles), OVERVIEW).tolist() if len(tiles) > 4 * OVERVIEW else []
    parts = {"tiles": tiles, "overview": overview, "left_out": left_out}
    return filled("sheet.html", title=title, mark=MARK, section=SECTION, **parts)
