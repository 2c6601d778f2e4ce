"""A wall of square tiles: pictures, colours and short texts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from PIL import Image

from orderlearn.data.images.crops import decode_crop
from orderlearn.render.plotting import WIDTH

PIXELS = 2100  # across the wall
EMPTY = "#e5e5e5"


class Tile(NamedTuple):
    x: float
    y: float
    picture: bytes | None = None
    colour: str | None = None  # frames the picture
    text: str = ""  # stands in for the picture


def draw_wall(axes: Axes, tiles: Sequence[Tile], width: int, height: float) -> None:
    """One unit is one tile, and y grows downward. One image is far quicker than one a tile."""
    unit = PIXELS // width
    side = round(0.94 * unit)
    wall = Image.new("RGB", (width * unit, round(height * unit)), "white")
    for tile in tiles:
        face = Image.new("RGB", (side, side), tile.colour or EMPTY)
        if tile.picture:
            frame = round(0.12 * side) if tile.colour else 0
            face.paste(decode_crop(tile.picture, side - 2 * frame), (frame, frame))
        elif tile.text:
            write(axes, tile.x + 0.5, tile.y + 0.5, tile.text, font_size(width, len(tile.text)))
        wall.paste(face, (round((tile.x + 0.03) * unit), round((tile.y + 0.03) * unit)))
    axes.imshow(np.asarray(wall), extent=(0, width, height, 0))
    axes.set_axis_off()


def write(axes: Axes, x: float, y: float, text: str, size: float, weight: str = "normal") -> None:
    axes.text(x, y, text, size=size, weight=weight, ha="center", va="center", in_layout=False)


def font_size(width: int, characters: int) -> float:
    """The size at which so many characters fit in a tile, on a wall of `width` tiles."""
    return min(8, 72 * WIDTH / width / (0.72 * max(characters, 2.6)))


def wrap(count: int, most: int) -> int:
    """The length of even lines of at most `most`.

    >>> wrap(46, 34)
    23
    """
    lines = -(-count // most)
    return -(-count // lines)
