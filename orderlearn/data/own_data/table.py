"""A table's cells as text, whatever kind of file they came from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from orderlearn.data.own_data.entries import folded

Row = tuple[str, list[str]]  # its place, such as "line 7", and its cells


@dataclass
class Table:
    names: list[str]  # all blank if there is no header
    rows: list[Row]
    separator: str = ""  # between the cells of a text table
    unreadable: dict[int, str] = field(default_factory=dict)  # the type of each column of bytes

    def column(self, at: int | None) -> list[str]:
        """The cells of a column. Those of a column that is not there are blank."""
        return [cells[at] if at is not None and at < len(cells) else "" for _, cells in self.rows]

    def title(self, at: int) -> str:
        """The column as a message names it."""
        return repr(self.names[at]) if self.names[at] else f"column {at + 1}"

    def argument(self, at: int) -> str:
        """The column as an option names it, safe to paste into a shell."""
        name = self.names[at]
        return name if re.fullmatch(r"[^\W\d]\w*", name) else str(at + 1)


def text_rows(rows: Iterable[tuple[str, Sequence[object]]]) -> list[Row]:
    """The rows that are not empty, with their cells as text."""
    texts = ((place, [cell_text(cell) for cell in cells]) for place, cells in rows)
    return [row for row in texts if any(row[1])]


def cell_text(cell: object) -> str:
    """A cell as it was typed. Spreadsheets and data frames store 7 as 7.0, and a blank as NaN."""
    if isinstance(cell, float | Decimal):
        return "" if cell != cell else str(float(cell)).removesuffix(".0")
    return "" if cell is None else str(cell).rstrip("\0").strip()  # fixed-width exports pad


def plain(name: str) -> str:
    """A column's name without case or punctuation, so that "Patient ID" equals "patient_id"."""
    return re.sub(r"[\W_]", "", folded(name))
