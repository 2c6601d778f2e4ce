"""Tables in Excel workbooks."""

import warnings
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook

from orderlearn.core.errors import UserError, some
from orderlearn.data.own_data.entries import check_rows
from orderlearn.data.own_data.header import (
    HEADER_WITHIN,
    IsFile,
    find_start,
    is_standard_header,
    names_a_file,
    names_the_images,
)
from orderlearn.data.own_data.table import Table, cell_text, text_rows

MAX_UNPACKED_BYTES = 200_000_000


def read_excel(path: Path, is_file: IsFile) -> Table:
    # openpyxl warns about styles that it does not support.
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            if sum(part.file_size for part in ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
                raise UserError(f"unpacks to over {MAX_UNPACKED_BYTES:,} bytes; save it as CSV")
            # The read-only mode would hide which cells are merged.
            return _table(_choose_sheet(load_workbook(file, data_only=True).worksheets), is_file)
        except UserError:
            raise
        except Exception as error:  # openpyxl passes on the errors of zip, zlib and XML.
            raise UserError(
                f"not a readable workbook ({error}); save it again as .xlsx, without a password"
            ) from None


def _choose_sheet(sheets: list[Any]) -> Any:
    """Pick the sheet that most clearly lists images, since other sheets may hold notes."""
    tops = {sheet: _first_rows(sheet) for sheet in sheets}
    for sign in (is_standard_header, names_a_file, names_the_images, any):
        found = [sheet for sheet, top in tops.items() if any(map(sign, top))]
        if len(found) > 1:
            names = some(repr(sheet.title) for sheet in found)
            raise UserError(f"the sheets {names} could each hold the labels; keep only one")
        if found:
            return found[0]
    return sheets[0]


def _first_rows(sheet: Any) -> list[list[str]]:
    return [[cell_text(cell) for cell in row] for row in islice(sheet.values, HEADER_WITHIN)]


def _table(sheet: Any, is_file: IsFile) -> Table:
    _fill_merged_cells(sheet)
    start = find_start(_first_rows(sheet), is_file)
    placed = []
    for count, row in enumerate(islice(sheet.values, start.body, None), 1):
        check_rows(count)
        placed.append((f"line {start.body + count}", row))
    return Table(start.names, text_rows(placed))


def _fill_merged_cells(sheet: Any) -> None:
    """Copy a value that is merged over several rows, and stored in the first, to the others."""
    for block in list(sheet.merged_cells.ranges):
        sheet.unmerge_cells(block.coord)
        for row in range(block.min_row + 1, block.max_row + 1):
            sheet.cell(row, block.min_col, sheet.cell(block.min_row, block.min_col).value)
