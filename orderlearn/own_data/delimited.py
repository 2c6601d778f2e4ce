"""Tables in text. The separator is whichever one makes a header of an early line."""

import csv
from collections.abc import Iterator
from pathlib import Path

from orderlearn.core.errors import UserError
from orderlearn.own_data.entries import Entry, check_rows
from orderlearn.own_data.header import HEADER_WITHIN, entries_under, is_header, no_header, positions

SEPARATORS = ",;\t| "


def read_delimited(path: Path) -> tuple[list[Entry], str]:
    """The entries, and the separator between their cells."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError("not UTF-8 text; save it as UTF-8 (in Excel, as 'CSV UTF-8')") from None
    check_rows(text.count("\n") - 1)
    lines = [line.rstrip(" ") + "\n" for line in text.split("\n")]
    number, header, separator = _find_header(lines)
    return entries_under(header, _rows(lines, number, header, separator)), separator


def _find_header(lines: list[str]) -> tuple[int, list[str], str]:
    for separator in SEPARATORS:
        # Line by line, so that a lone quote in a title cannot swallow the header.
        for number, line in enumerate(lines[:HEADER_WITHIN], 1):
            start = line[: csv.field_size_limit()]
            row = next(csv.reader([start], delimiter=separator, skipinitialspace=True))
            # "image name, label" is a misnamed column, not a header separated by spaces.
            if is_header(row) and (separator != " " or set(line).isdisjoint(",;\t|")):
                return number, row, separator
    raise no_header(next((line.strip() for line in lines if line.strip()), ""))


def _rows(
    lines: list[str], above: int, header: list[str], separator: str
) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(lines[above:], delimiter=separator, skipinitialspace=True, strict=True)
    width = max(at for at, name in enumerate(header, 1) if name.strip())
    label, number = positions(header)[1], above + 1
    try:
        for row in reader:
            spare = len(row) > len(header)
            # With a blank last cell, a label cut in two at its comma leaves only a blank over.
            cut = spare and separator == "," and all(map(_is_whole, row[label:][:2]))
            if cut or (any(row[width:]) and (spare or separator == ",")):
                raise UserError(
                    f"line {number}: {separator.join(row)[:80]!r} has more cells than the header;"
                    f" name every column, and put quotes around values that hold {separator!r}"
                )
            yield f"line {number}", row
            number = above + reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"line {number}: {error}; check that its quotes come in pairs") from None


def _is_whole(cell: str) -> bool:
    return cell.lstrip("+-").isdigit()
