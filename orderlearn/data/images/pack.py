"""A pack is one Arrow file of many images, which is fast for DVC to hash and is memory-mapped."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from orderlearn.core.progress import batched

# The files as the dataset has them. `aligned` marks crops that need no face detection.
ORIGINALS = pa.schema({"image": pa.string(), "aligned": pa.bool_(), "bytes": pa.large_binary()})
# Square JPEG crops. `digest` is equal for copies of one picture.
CROPS = pa.schema(
    {
        "image": pa.string(),
        "status": pa.string(),
        "reason": pa.string(),
        "digest": pa.string(),
        "bytes": pa.large_binary(),
    }
)


def write_pack(path: Path, schema: pa.Schema, rows: Iterable[Mapping[str, Any]]) -> None:
    with pa.ipc.new_file(str(path), schema) as writer:
        for batch in batched(rows, 64):
            writer.write_batch(pa.RecordBatch.from_pylist(batch, schema))


def join_packs(path: Path, schema: pa.Schema, parts: Iterable[Path]) -> None:
    with pa.ipc.new_file(str(path), schema) as writer:
        for part in parts:
            writer.write_table(pa.ipc.open_file(str(part)).read_all())


class Pack(Sequence[bytes]):
    def __init__(self, path: Path) -> None:
        self._table = pa.ipc.open_file(pa.memory_map(str(path))).read_all()
        self._bytes = self._table["bytes"]

    def __len__(self) -> int:
        return len(self._table)

    def __getitem__(self, row: int) -> bytes:  # type: ignore[override]
        return self._bytes[row].as_py()

    @property
    def index(self) -> pd.DataFrame:
        """Every column but the bytes."""
        return self._table.drop_columns("bytes").to_pandas()
