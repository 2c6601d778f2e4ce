"""Write a dataset to disk.

Labels and images are in separate files, so that changing a label does not rerun `align`.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from orderlearn.core.progress import note, progress
from orderlearn.data.datasets.manifest import About, as_manifest
from orderlearn.data.images.files import cause, read_file
from orderlearn.data.images.pack import ORIGINALS, write_pack

LIST_COLUMNS = ["list", "fold", "side", "image", "label", "gender", "race"]


def write_dataset(
    rows: pd.DataFrame, about: About, out: Path, lists: pd.DataFrame | None = None
) -> None:
    """Pack `rows`, which has manifest columns, `path`, and optionally `aligned`."""
    rows = rows.sort_values("image", kind="stable", ignore_index=True)
    manifest = as_manifest(rows)
    write_pack(out / "images.arrow", ORIGINALS, _originals(rows, manifest))
    manifest.to_parquet(out / "manifest.parquet")
    listed = pd.DataFrame() if lists is None else lists
    listed.reindex(columns=LIST_COLUMNS).to_parquet(out / "lists.parquet", index=False)
    # json escapes all but ASCII, so the file reads the same in every locale.
    (out / "about.json").write_text(json.dumps(about.model_dump(mode="json")), encoding="ascii")
    note(f"Packed {(manifest['problem'] == '').sum():,} of {len(rows):,} images")


def _originals(rows: pd.DataFrame, manifest: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Yield the files of the usable rows. One that cannot be opened gets a `problem` instead."""
    usable = rows[manifest["problem"] == ""]
    for index, row in progress(list(usable.to_dict("index").items()), "Packing"):
        data = read_file(Path(row["path"]))
        if isinstance(data, OSError):
            manifest.loc[index, "problem"] = f"unreadable: {cause(data)}"
        else:
            yield {"image": row["image"], "aligned": row.get("aligned") is True, "bytes": data}
