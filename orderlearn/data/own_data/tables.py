"""Reading a table of any supported format into entries, and finding each entry's image file."""

import os
import re
from pathlib import Path

from orderlearn.core.errors import UserError, some
from orderlearn.data.images.files import STRAY
from orderlearn.data.own_data.columns import choose_columns, image_column
from orderlearn.data.own_data.delimited import check_widths, read_delimited, read_json_lines
from orderlearn.data.own_data.entries import Entry, Listing
from orderlearn.data.own_data.excel import read_excel
from orderlearn.data.own_data.grades import Order
from orderlearn.data.own_data.layout import TABLE_SUFFIXES, Layout
from orderlearn.data.own_data.parquet import read_parquet
from orderlearn.data.own_data.resemblance import sides_from_flags
from orderlearn.data.own_data.search import ImageFinder, unlisted
from orderlearn.data.own_data.table import Table

MAX_TABLE_BYTES = 500_000_000
# Label Studio exports a numeric label in this wrapper.
WRAPPED_NUMBER = re.compile(r'\[\{"(?:rating|number)": ?"?([^,"]*)"?\}\]')


def read_table(path: Path, layout: Layout, order: Order) -> Listing:
    finder = ImageFinder(path, layout.images)
    table = load_table(path, finder)
    columns = choose_columns(table, layout, order)
    check_widths(table, columns.label)
    images, labels, subjects, groups, splits = map(table.column, columns)
    labels = [match[1] if (match := WRAPPED_NUMBER.fullmatch(text)) else text for text in labels]
    if columns.split is not None:
        splits = sides_from_flags(table.names[columns.split], splits)
    rows = zip(table.rows, images, labels, subjects, groups, splits, strict=True)
    entries = finder.locate([new_entry(place, *cells) for (place, _), *cells in rows if any(cells)])
    notes = [columns.describe(table), *folder_notes(entries, finder.root)]
    return Listing(entries, notes, table.separator)


def read_image_column(path: Path, layout: Layout) -> tuple[Table, list[Entry]]:
    """Return the table, and an entry without a label for each row that names an image."""
    finder = ImageFinder(path, layout.images)
    table = load_table(path, finder)
    check_widths(table, None)
    rows = zip(table.rows, table.column(image_column(table, layout)), strict=True)
    return table, finder.locate([new_entry(place, image) for (place, _), image in rows if image])


def new_entry(place: str, image: str, *cells: str) -> Entry:
    # A table made from a folder's listing includes files such as .DS_Store.
    fault = "not an image" if STRAY.search(image) else ""
    return Entry._make((place, image, *(cells or [""] * 4), fault, None))


def load_table(path: Path, finder: ImageFinder) -> Table:
    if not path.exists():
        raise UserError("no such file or folder")
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise UserError(f"over the limit of {MAX_TABLE_BYTES:,} bytes; remove unused columns")
    match path.suffix.lower():
        case ".csv" | ".tsv" | ".txt":
            table = read_delimited(path, finder.is_file)
        case ".xlsx":
            table = read_excel(path, finder.is_file)
        case ".parquet":
            table = read_parquet(path)
        case ".jsonl":
            table = read_json_lines(path)
        case _:
            raise UserError(f"not a known kind of table; save it as {', '.join(TABLE_SUFFIXES)}")
    if not table.rows:
        raise UserError("nothing is under the header" if table.names else "it is empty")
    return table


def folder_notes(entries: list[Entry], root: Path) -> list[str]:
    notes = []
    moved = (e for e in entries if e.file and len(e.file.image) != len(e.image))
    if (entry := next(moved, None)) and entry.file:
        path = os.path.normpath(root / entry.file.image)
        notes.append(f"Names are matched to files, as {entry.image!r} is to {path}")
    if others := unlisted(entries, root):
        names = (name.encode(errors="replace").decode() for name in others)
        notes.append(f"{len(others):,} images in the folder are not in the table: {some(names, 3)}")
    return notes
