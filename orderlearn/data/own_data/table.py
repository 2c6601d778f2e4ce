"""A table's cells as text, whatever kind of file they came from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from orderlearn.data.own_data.entries import folded

Row = tuple[str, list[str]]  # Where the row came from, such as "line 7", and its cells.


@dataclass
class Table:
    names: list[str]  # The names are all blank if there is no header.
    rows: list[Row]
    separator: str = ""  # The delimiter, if this is a text table.
    unreadable: dict[int, str] = field(default_factory=dict)  # The types of the unread columns.

    def column(self, col: int | None) -> list[str]:
        """Return the cells of a column, or blanks if the column does not exist."""
        return [row[col] if col is not None and col < len(row) else "" for _, row in self.rows]

    def title(self, col: int) -> str:
        """Return the column's name for use in a message."""
        return repr(self.names[col]) if self.names[col] else f"column {col + 1}"

    def argument(self, col: int) -> str:
        """Return the column's name, or its number if the name is not safe to paste into a shell."""
        name = self.names[col]
        return name if re.fullmatch(r"[^\W\d]\w*", name) else str(col + 1)


def text_rows(rows: Iterable[tuple[str, Sequence[object]]]) -> list[Row]:
    """Convert the cells to text, and drop the empty rows."""
    texts = ((place, [cell_text(cell) for cell in cells]) for place, cells in rows)
    return [row for row in texts if any(row[1])]


def cell_text(cell: object) -> str:
    """Return a cell as it was typed. Spreadsheets and pandas store 7 as 7.0, and a blank as NaN."""
    if isinstance(cell, float | Decimal):
        return "" if cell != cell else str(float(cell)).removesuffix(".0")
    return "" if cell is None else str(cell).rstrip("\0").strip()  # Some exports pad with NULs.


def plain(name: str) -> str:
    """Strip case and punctuation from a column's name, so "Patient ID" equals "patient_id"."""
    return re.sub(r"[\W_]", "", folded(name))
