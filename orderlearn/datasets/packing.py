"""A dataset on disk. Labels and images lie apart, so that a new label aligns nothing again."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from orderlearn.core.progress import note, progress
from orderlearn.datasets.manifest import About, as_manifest
from orderlearn.images.files import read_file
from orderlearn.images.pack import ORIGINALS, write_pack

LIST_COLUMNS = ["list", "fold", "side", "image", "label", "gender", "race"]


def write_dataset(
    rows: pd.DataFrame, about: About, out: Path, lists: pd.DataFrame | None = None
) -> None:
    """`rows` has manifest columns, `path`, and perhaps `aligned`."""
    rows = rows.sort_values("image", kind="stable", ignore_index=True)
    manifest = as_manifest(rows)
    usable = rows[manifest["problem"] == ""]
    write_pack(out / "images.arrow", ORIGINALS, _originals(usable))
    manifest.to_parquet(out / "manifest.parquet")
    listed = pd.DataFrame() if lists is None else lists
    listed.reindex(columns=LIST_COLUMNS).to_parquet(out / "lists.parquet", index=False)
    (out / "about.json").write_text(about.model_dump_json())
    note(f"Packed {len(usable):,} of {len(rows):,} images")


def _originals(rows: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for row in progress(rows.to_dict("records"), "Packing"):
        aligned = row.get("aligned") is True
        yield {"image": row["image"], "aligned": aligned, "bytes": read_file(Path(row["path"]))}
