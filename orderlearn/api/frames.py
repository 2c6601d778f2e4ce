"""Taking a DataFrame wherever a table's file is taken."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from orderlearn.core.errors import UserError
from orderlearn.data.images.files import cause
from orderlearn.data.images.in_memory import InMemory, Pixels
from orderlearn.data.own_data.table import cell_text

Labels: TypeAlias = str | PathLike[str] | pd.DataFrame
NAME = "DataFrame"


@contextmanager
def as_file(labels: Labels | None, options: dict[str, Any]) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Yield a path, and the options for reading it. A DataFrame is saved, so one reader serves."""
    if not isinstance(labels, pd.DataFrame):
        yield None if labels is None else Path(labels), options
        return
    frame = labels.reset_index() if any(labels.index.names) else labels
    with TemporaryDirectory() as scratch:
        file = Path(scratch, f"{NAME}.parquet")
        columns = [
            _texts(cells, file.parent / str(n)) for n, (_, cells) in enumerate(frame.items())
        ]
        # Paths are relative to the working folder, unless the cells held the images themselves.
        root = file.parent if any(file.parent.iterdir()) else options.get("images") or Path()
        pq.write_table(pa.table(columns, [str(name) for name in frame.columns]), file)
        try:
            yield file, options | {"images": root}
        except UserError as error:
            raise UserError(error.message.replace(str(file), f"The {NAME}")) from None


def _texts(cells: pd.Series, folder: Path) -> list[str]:
    """Return the cells as text. A cell with an image gives the name of a new file that holds it."""
    texts = []
    for number, cell in enumerate(cells.astype(object).where(cells.notna(), None), 1):
        if isinstance(cell, Pixels) and getattr(cell, "ndim", 2) > 1:
            folder.mkdir(exist_ok=True)
            image, cell = InMemory(f"row {number}", cell), f"{folder.name}/row {number}.tif"
            try:
                (folder.parent / cell).write_bytes(image.read_bytes())
            except OSError as error:
                raise UserError(f"The image in {image} of the {NAME}: {cause(error)}") from None
        texts.append(cell_text(cell))
    return texts
