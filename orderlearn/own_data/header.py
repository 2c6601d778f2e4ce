"""Finding a table's header, and taking the known columns from the rows under it."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from orderlearn.core.errors import UserError
from orderlearn.own_data.entries import Entry, folded

COLUMNS = ("image", "label", "subject", "group", "split")
HEADER_WITHIN = 100  # lines, which leaves room for a title and notes


def cell_text(cell: object) -> str:
    """Spreadsheets and data frames store the subject 7 as 7.0, and a blank as NaN."""
    if isinstance(cell, float | Decimal):
        return "" if cell != cell else str(float(cell)).removesuffix(".0")
    return "" if cell is None else str(cell).rstrip("\0").strip()  # fixed-width exports pad


def is_header(row: Sequence[object]) -> bool:
    return {"image", "label"} <= {folded(str(cell)) for cell in row}


def no_header(start: str) -> UserError:
    found = f"it starts with {start[:80]!r}" if start else "it is empty"
    return UserError(
        f"no header with the columns image and label in the first {HEADER_WITHIN} lines; {found}"
    )


def positions(header: Sequence[object]) -> list[int | None]:
    """Where each of `COLUMNS` is."""
    names = [folded(str(cell)) for cell in header]
    for name in COLUMNS:
        if names.count(name) > 1:
            both = " and ".join(str(at + 1) for at, other in enumerate(names) if other == name)
            raise UserError(f"columns {both} of the header read {name!r}; keep only one")
    return [names.index(name) if name in names else None for name in COLUMNS]


def entries_under(
    header: Sequence[object], rows: Iterable[tuple[str, Sequence[object]]]
) -> list[Entry]:
    columns = positions(header)
    entries = []
    for place, row in rows:
        cells = ["" if at is None or at >= len(row) else cell_text(row[at]) for at in columns]
        if any(cells):
            entries.append(Entry(place, *cells))
    return entries
