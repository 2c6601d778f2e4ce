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
from orderlearn.data.own_data.table import cell_text, plain
from orderlearn.data.own_data.values import is_blank, is_number

Labels: TypeAlias = str | PathLike[str] | pd.DataFrame
NAME = "DataFrame"


@contextmanager
def as_file(labels: Labels | None, options: dict[str, Any]) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Yield a path, and the options for reading it. A DataFrame is saved, so one reader serves."""
    if not isinstance(labels, pd.DataFrame):
        yield None if labels is None else Path(labels), options
        return
    named = [name for name in labels.index.names if name and name not in labels.columns]
    frame = labels.reset_index(named) if named else labels
    with TemporaryDirectory() as scratch:
        file = Path(scratch, f"{NAME}.parquet")
        columns = [
            _texts(cells, Path(scratch, str(n))) for n, (_, cells) in enumerate(frame.items())
        ]
        pq.write_table(pa.table(columns, [str(name) for name in frame.columns]), file)
        try:
            yield file, options | {"images": options.get("images") or Path()}
        except UserError as error:
            raise UserError(error.message.replace(str(file), f"The {NAME}")) from None


def category_order(labels: Labels | None, column: str | None) -> list[str] | None:
    """Return the grades, if a DataFrame's labels are names in an ordered categorical."""
    kinds = labels.dtypes.items() if isinstance(labels, pd.DataFrame) else ()
    kind = next(
        (kind for name, kind in kinds if plain(str(name)) == plain(column or "label")), None
    )
    if not (isinstance(kind, pd.CategoricalDtype) and kind.ordered):
        return None
    names = [name for name in map(cell_text, kind.categories) if not is_blank(name)]
    return None if all(map(is_number, names)) else names


def _texts(cells: pd.Series, folder: Path) -> list[str]:
    """Return the cells as text. A cell with an image gives the name of a new file that holds it."""
    if pd.api.types.is_float_dtype(cells):  # Through its text, a float32's 0.1 stays 0.1.
        cells = cells.astype(str).astype(float)
    texts = []
    for number, cell in enumerate(cells.astype(object).where(cells.notna(), None), 1):
        if isinstance(cell, Pixels) and getattr(cell, "ndim", 2) > 1:
            folder.mkdir(exist_ok=True)
            image, cell = InMemory(f"row {number}", cell), folder / f"row {number:07}.tif"
            try:
                cell.write_bytes(image.read_bytes())
            except OSError as error:
                raise UserError(f"The image in {image} of the {NAME}: {cause(error)}") from None
        texts.append(cell_text(cell))
    return texts
