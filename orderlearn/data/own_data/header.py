"""Finding a table's header, which may be missing or may come after a title and notes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from orderlearn.data.images.files import is_image
from orderlearn.data.own_data import names
from orderlearn.data.own_data.entries import folded
from orderlearn.data.own_data.pair_columns import is_pair_header
from orderlearn.data.own_data.table import plain
from orderlearn.data.own_data.values import is_number

HEADER_WITHIN = 100  # This many lines are searched, which leaves room for a title and notes.
IsFile = Callable[[str], bool]  # Tells whether a cell names an image on the disk.
Cells = Sequence[str]


class Start(NamedTuple):
    names: list[str]  # The names are all blank if there is no header.
    body: int  # The index of the first row of data.


def is_standard_header(row: Cells) -> bool:
    return {"image", "label"} <= set(map(folded, row)) or is_pair_header(row)


def names_a_file(row: Cells) -> bool:
    return any(map(is_image, row))


def names_the_images(row: Cells) -> bool:
    """Check whether a cell of the row is one of the usual names of the image column."""
    return any(names.IMAGE.fullmatch(name) or names.ID.fullmatch(name) for name in map(plain, row))


def find_start(top: Sequence[Cells], is_file: IsFile) -> Start:
    """Find the header among a table's first rows, or find that there is none."""
    filled = [i for i, row in enumerate(top) if any(row)]
    first_file = next((i for i in filled if names_a_file(top[i])), None)
    several = min(2, max(map(_filled_cells, top), default=0))  # A title has only one cell.
    above = [i for i in filled if _filled_cells(top[i]) >= several]
    above = [i for i in above if first_file is None or i < first_file]
    named = [i for i in filled if is_standard_header(top[i])][:1]
    named = named or [i for i in above if names_the_images(top[i])]
    if named:
        i = max(named, key=lambda i: _filled_cells(top[i]))
        return Start(list(top[i]), i + 1)

    def is_data(row: Cells) -> bool:
        if first_file is None:
            return any(is_number(cell) or is_file(cell) for cell in row if cell)
        # pandas writes the header 0,1 over columns that have no names.
        return any(is_file(cell) for cell in row if cell and not is_number(cell))

    body = next((i for i in above if is_data(top[i])), first_file)
    if body is None:
        return Start(list(top[above[0]]), above[0] + 1) if above else Start([], len(top))
    header = max((i for i in above if i < body), default=None)
    if header is None or _filled_cells(top[header]) < _filled_cells(top[body]) - 1:
        return Start([""] * len(top[body]), body)
    return Start(list(top[header]), header + 1)


def _filled_cells(row: Cells) -> int:
    return sum(map(bool, row))
