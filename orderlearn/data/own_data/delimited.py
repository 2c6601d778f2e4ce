"""Reading tables from text files: CSV and its relatives, and JSON Lines."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path

from orderlearn.core.errors import UserError
from orderlearn.data.images.files import is_image
from orderlearn.data.own_data.entries import check_rows
from orderlearn.data.own_data.header import (
    HEADER_WITHIN,
    IsFile,
    find_start,
    is_standard_header,
    names_a_file,
    names_the_images,
)
from orderlearn.data.own_data.table import Row, Table, cell_text, text_rows

SEPARATORS = "\t;|, "  # The first wins a tie, because cells often hold commas and spaces.


def read_delimited(path: Path, is_file: IsFile) -> Table:
    lines = _lines(path)
    separator = _separator(lines[:HEADER_WITHIN])
    start = find_start([_cells(line, separator) for line in lines[:HEADER_WITHIN]], is_file)
    return Table(start.names, text_rows(_rows(lines, start.body, separator)), separator)


def read_json_lines(path: Path) -> Table:
    records = {}
    for number, line in enumerate(_lines(path), 1):
        if line.strip():
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                raise UserError(f"line {number}: not valid JSON; write one object a line") from None
            if not isinstance(record, dict):
                raise UserError(f'line {number}: not an object such as {{"file_name": "a.jpg"}}')
            records[f"line {number}"] = record
    names = list(dict.fromkeys(name for record in records.values() for name in record))
    rows = ((place, [record.get(name) for name in names]) for place, record in records.items())
    return Table([name.strip() for name in names], text_rows(rows))


def check_widths(table: Table, label: int | None) -> None:
    """Refuse a row that a separator inside a value has made too long."""
    if not (separator := table.separator):
        return
    width = max((col for col, name in enumerate(table.names, 1) if name), default=len(table.names))
    for place, row in table.rows:
        spare = len(row) > len(table.names)
        # If the last cell is blank, a label split at its decimal comma adds only a blank cell.
        cut = spare and separator == "," and label is not None and _are_integers(row[label:][:2])
        if cut or (any(row[width:]) and (spare or separator == ",")):
            first = "header" if any(table.names) else "first row"
            raise UserError(
                f"{place}: {separator.join(row)[:80]!r} has more cells than the {first};"
                f" name every column, and put quotes around values that hold {separator!r}"
            )


def _are_integers(cells: list[str]) -> bool:
    return all(cell.lstrip("+-").isdigit() for cell in cells)


def _lines(path: Path) -> list[str]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError("not UTF-8 text; save it as UTF-8 (in Excel, as 'CSV UTF-8')") from None
    check_rows(text.count("\n") - 1)
    return [line.rstrip(" ") + "\n" for line in text.split("\n")]


def _separator(lines: list[str]) -> str:
    """Guess the separator: one that gives a known header, or else isolates most file names."""

    def evidence(separator: str) -> tuple[bool, int, int]:
        usable = lines if separator != " " else filter(_may_be_space_separated, lines)
        rows = [row for line in usable if len(row := _cells(line, separator)) > 1]
        # "image name, label" is a header with an unusual name, not one separated by spaces.
        headers = (row for row in rows if separator != " " or set("".join(row)).isdisjoint(",;\t|"))
        return any(map(is_standard_header, headers)), sum(map(names_a_file, rows)), len(rows)

    found = {separator: evidence(separator) for separator in SEPARATORS}
    best = max(found, key=found.__getitem__)
    if best == " " and not any(found[best][:2]):  # Titles and notes have spaces too.
        other = max(SEPARATORS[:-1], key=found.__getitem__)
        is_one_column = names_the_images([lines[0]])
        best = other if is_one_column or 2 * found[other][2] >= found[best][2] else best
    return best if any(found[best]) else ","


def _may_be_space_separated(line: str) -> bool:
    """Rule out space as the separator of lines such as "my photo.jpg" and "my photo.jpg,3"."""
    return not is_image(line.strip()) and not any(
        len(row := _cells(line, other)) > 1 and names_a_file(row) for other in SEPARATORS[:-1]
    )


def _cells(line: str, separator: str) -> list[str]:
    """Parse one line alone, so that a lone quote in a title cannot swallow the header."""
    start = line[: csv.field_size_limit()]
    row = next(csv.reader([start], delimiter=separator, skipinitialspace=True))
    return [cell_text(cell) for cell in row]


def _rows(lines: list[str], above: int, separator: str) -> Iterator[Row]:
    reader = csv.reader(lines[above:], delimiter=separator, skipinitialspace=True, strict=True)
    number = above + 1
    try:
        for row in reader:
            yield f"line {number}", row
            number = above + reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"line {number}: {error}; check that its quotes come in pairs") from None
