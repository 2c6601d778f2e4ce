"""Tables in Parquet files."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from orderlearn.core.errors import UserError
from orderlearn.own_data.entries import Entry, check_rows, folded
from orderlearn.own_data.header import COLUMNS, entries_under, is_header


def read_parquet(path: Path) -> list[Entry]:
    with path.open("rb") as file:
        try:
            table = _known_columns(pq.ParquetFile(file))
            rows = zip(*(column.to_pylist() for column in table.columns), strict=True)
        except (pa.ArrowException, OSError, ValueError) as error:
            raise UserError(f"not a readable Parquet file ({error}); export it again") from None
    return entries_under(table.column_names, ((f"row {n}", row) for n, row in enumerate(rows, 1)))


def _known_columns(file: pq.ParquetFile) -> pa.Table:
    check_rows(file.metadata.num_rows)
    if not is_header(file.schema_arrow.names):
        raise UserError(f"needs the columns image and label, but has {file.schema_arrow.names}")
    known = [field for field in file.schema_arrow if folded(field.name) in COLUMNS]
    for field in known:
        if pa.types.is_nested(field.type) or field.type in (pa.binary(), pa.large_binary()):
            raise UserError(f"column {field.name!r} holds {field.type}, not names or numbers")
    return file.read([field.name for field in known])
