"""Tables in Excel workbooks."""

import warnings
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook

from orderlearn.core.errors import UserError, some
from orderlearn.own_data.entries import Entry, check_rows
from orderlearn.own_data.header import HEADER_WITHIN, cell_text, entries_under, is_header, no_header

MAX_UNPACKED_BYTES = 200_000_000


def read_excel(path: Path) -> list[Entry]:
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # about styles
        try:
            if sum(part.file_size for part in ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
                raise UserError(f"unpacks to over {MAX_UNPACKED_BYTES:,} bytes; save it as CSV")
            # Not read-only, which would hide merged cells.
            return _entries(*_find_header(load_workbook(file, data_only=True).worksheets))
        except UserError:
            raise
        except Exception as error:  # openpyxl passes on whatever zip, zlib and XML raise
            raise UserError(
                f"not a readable workbook ({error}); save it again as .xlsx, without a password"
            ) from None


def _find_header(sheets: list[Any]) -> tuple[Any, int]:
    found, starts = [], []
    for sheet in sheets:
        top = list(islice(sheet.values, HEADER_WITHIN))
        found += [(sheet, number) for number, row in enumerate(top, 1) if is_header(row)][:1]
        starts += [",".join(map(cell_text, row)) for row in top if any(row)][:1]
    if not found:
        raise no_header(starts[0] if starts else "")
    if len(found) > 1:
        names = some(repr(sheet.title) for sheet, _ in found)
        raise UserError(f"the sheets {names} each have the columns image and label; keep only one")
    return found[0]


def _entries(sheet: Any, above: int) -> list[Entry]:
    _fill_merged_cells(sheet)
    rows = islice(sheet.values, above - 1, None)
    header = next(rows)
    placed = []
    for count, row in enumerate(rows, 1):
        check_rows(count)
        placed.append((f"line {above + count}", row))
    return entries_under(header, placed)


def _fill_merged_cells(sheet: Any) -> None:
    """A subject or label merged over several rows is stored in the first alone."""
    for block in list(sheet.merged_cells.ranges):
        sheet.unmerge_cells(block.coord)
        for row in range(block.min_row + 1, block.max_row + 1):
            sheet.cell(row, block.min_col, sheet.cell(block.min_row, block.min_col).value)
