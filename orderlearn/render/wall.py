"""A grid of square tiles that hold pictures, colours or short texts. Coordinates count tiles."""

from collections.abc import Iterable, Sequence
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from PIL import Image

from orderlearn.data.images.crops import decode_crop
from orderlearn.render.plotting import WIDTH
from orderlearn.render.text import shorten

PIXELS = 2100  # The width of the whole wall.
EMPTY = "#e5e5e5"


class Tile(NamedTuple):
    column: int
    row: int
    picture: bytes | None = None
    colour: str | None = None  # This fills the tile, or frames its picture.
    text: str = ""  # This is shown when there is no picture.


class Wall:
    """Columns of `rows` tiles under headings. More than `max_width` columns wrap onto new lines."""

    def __init__(
        self, headings: Sequence[str], rows: int, min_width: int, max_width: int, room: float = 0.7
    ) -> None:
        lines = ceil(len(headings) / max_width)
        across, line_height = ceil(len(headings) / lines), rows + room + 0.2
        self.rows, self.height = rows, lines * line_height
        self.width = max(across, min_width, int(self.height))
        self.inches = WIDTH * self.height / self.width  # The height on the page.
        self.headings = [shorten(text, max(7, 140 // self.width)) for text in headings]
        line, self.x = np.divmod(np.arange(len(headings)), across)
        self.y = line * line_height + room  # `room` is left for the headings.

    def draw(
        self, axes: Axes, tiles: Iterable[Tile], row_names: Sequence[str] = (), bold: int = -1
    ) -> None:
        """Paste the tiles into one image, which draws much faster than an image for each tile."""
        unit = PIXELS // self.width
        side = round(0.94 * unit)
        wall = Image.new("RGB", (self.width * unit, round(self.height * unit)), "white")
        for tile in tiles:
            x, y = self.x[tile.column], self.y[tile.column] + tile.row
            square = Image.new("RGB", (side, side), tile.colour or EMPTY)
            if tile.picture:
                frame = round(0.12 * side) if tile.colour else 0
                square.paste(decode_crop(tile.picture, side - 2 * frame), (frame, frame))
            elif tile.text:
                self.write(axes, x + 0.5, y + 0.5, tile.text, len(tile.text))
            wall.paste(square, (round((x + 0.03) * unit), round((y + 0.03) * unit)))
        axes.imshow(np.asarray(wall), extent=(0, self.width, self.height, 0))
        axes.set_axis_off()
        for i, heading in enumerate(self.headings):
            weight, longest = "bold" if i == bold else "normal", max(map(len, self.headings))
            self.write(axes, self.x[i] + 0.5, self.y[i] - 0.3, heading, longest, weight=weight)
        for top in np.unique(self.y):
            for row, name in enumerate(row_names):
                axes.text(-0.2, top + row + 0.5, name, ha="right", va="center", size=7)

    def write(self, axes: Axes, x: float, y: float, text: str, length: int, **style: Any) -> None:
        """Centre `text` on a point, in a size at which `length` characters fit across a tile."""
        size = min(8, 72 * WIDTH / self.width / (0.72 * max(length, 2.6)))
        axes.text(x, y, text, size=size, ha="center", va="center", in_layout=False, **style)

    def outline(self, axes: Axes, first: int, last: int) -> None:
        """Draw a box around a range of columns, which must be on one line."""
        corner, width = (self.x[first], self.y[first]), last - first + 1
        axes.add_patch(Rectangle(corner, width, self.rows, fill=False, lw=1.4, clip_on=False))
