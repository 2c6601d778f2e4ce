"""Tables in Parquet files."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from orderlearn.core.errors import UserError
from orderlearn.data.own_data.entries import check_rows
from orderlearn.data.own_data.table import Table, text_rows


def read_parquet(path: Path) -> Table:
    with path.open("rb") as file:
        try:
            return _table(pq.ParquetFile(file))
        except (pa.ArrowException, OSError, ValueError) as error:
            raise UserError(f"not a readable Parquet file ({error}); export it again") from None


def _table(file: pq.ParquetFile) -> Table:
    """Read all columns but those of bytes or lists, which hold large images or embeddings."""
    check_rows(file.metadata.num_rows)
    simple = [field.name for field in file.schema_arrow if _is_simple(field.type)]
    others = [field for field in file.schema_arrow if not _is_simple(field.type)]
    read = file.read(simple)
    rows = zip(*(column.to_pylist() for column in read.columns), strict=True)
    return Table(
        [name.strip() for name in read.column_names] + [field.name for field in others],
        text_rows((f"row {number}", row) for number, row in enumerate(rows, 1)),
        unreadable={col: str(field.type) for col, field in enumerate(others, read.num_columns)},
    )


def _is_simple(kind: pa.DataType) -> bool:
    return not pa.types.is_nested(kind) and kind not in (pa.binary(), pa.large_binary())
