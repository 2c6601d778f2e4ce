"""A table's images as a dataset: cropped and encoded through the cache, with its copies found."""

import mmap
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from orderlearn.api import preprocessor
from orderlearn.api.cache import Cache, digest
from orderlearn.api.preprocessor import Preprocessor
from orderlearn.core.errors import UserError, some
from orderlearn.core.progress import note, progress
from orderlearn.data.datasets.manifest import as_manifest
from orderlearn.data.faces.align import Crop
from orderlearn.data.images.degrade import degraded
from orderlearn.data.images.status import Status
from orderlearn.data.sampling.pictures import with_pictures
from orderlearn.data.sampling.rectify import rectify, with_crops
from orderlearn.data.sampling.settings import RectifySettings
from orderlearn.training.inputs import Inputs

# It is told the rows in the order of their embedding, and the bytes of the features so far.
Watch = Callable[[pd.DataFrame, list[bytes]], None]


class Dataset(NamedTuple):
    rows: pd.DataFrame  # This is the manifest. Its column `row` indexes `crops` and `inputs`.
    crops: Sequence[bytes]
    inputs: Inputs


def read_dataset(
    reader: Preprocessor, rows: pd.DataFrame, to_train: bool = False, watch: Watch | None = None
) -> Dataset:
    """Crop and encode the images, in the order of any column `turn`, and report the unusable."""
    preprocessing = reader.preprocessing  # A wrong encoder is refused before any image is read.
    with Cache() as cache:
        reader = reader.through(cache)
        crops = read_crops(reader, rows["path"])
        index = pd.DataFrame(crops.details, columns=Crop._fields[:3], dtype=str)
        index = index.assign(image=rows["image"].to_numpy())
        given = with_crops(as_manifest(rows), index)
        name_skipped(given)
        if (given["problem"] != "").all():
            raise UserError("None of the images can be used")
        _note_remarks(index)
        inputs = Inputs(preprocessing, crops)
        if not preprocessing.encoder.trained:
            order = np.argsort(rows["turn"].to_numpy()) if "turn" in rows else np.arange(len(rows))
            told = partial(watch, given.iloc[order]) if watch else None
            features = reader.features(crops, order.tolist(), bytes, "Embedding", told)
            chosen = preprocessing.encoder.degraded_rows(len(crops) if to_train else 0)
            views = reader.features(crops, chosen, degraded, "Degrading") if chosen else None
            inputs = Inputs(preprocessing, features[np.argsort(order)], views)
        return Dataset(_with_cached_pictures(cache, given, crops), crops, inputs)


def read_crops(reader: Preprocessor, paths: pd.Series) -> "CropFile":
    return CropFile(progress(reader.crops(map(Path, paths)), "Reading images", len(paths)))


class CropFile(Sequence[bytes]):
    """Crops in an anonymous temporary file, which the system deletes even after a kill."""

    def __init__(self, crops: Iterable[Crop]) -> None:
        self.details, self._ends = [], [0]
        try:
            with tempfile.TemporaryFile() as file:
                for crop in crops:
                    self.details.append(crop[:3])
                    self._ends.append(self._ends[-1] + file.write(crop.bytes))
                file.write(b"\0")  # An empty file cannot be mapped.
                file.flush()
                self._bytes = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        except OSError as error:
            raise UserError(f"Cannot keep the crops in the folder TMPDIR: {error}") from None

    def __len__(self) -> int:
        return len(self.details)

    def __getitem__(self, row: int) -> bytes:  # type: ignore[override]
        row = range(len(self))[row]
        return self._bytes[self._ends[row] : self._ends[row + 1]]


def _with_cached_pictures(cache: Cache, given: pd.DataFrame, crops: CropFile) -> pd.DataFrame:
    key = digest(
        chain([preprocessor.CODE, given[["image", "row", "digest"]].to_numpy().tolist()], crops)
    )
    entry = cache.get(key)
    if not entry:
        added = with_pictures(given, crops).filter(["picture", "fingerprint"])
        entry = cache.put(key, added.to_parquet())
    return given.assign(**pd.read_parquet(BytesIO(entry)))


def usable_rows(given: pd.DataFrame) -> pd.DataFrame:
    """Repair the labels of copies, and report and drop those that cannot be repaired."""
    rectified, _ = rectify(given[given["problem"] == ""], RectifySettings())
    name_skipped(rectified)
    return rectified[rectified["problem"] == ""]


def name_skipped(rows: pd.DataFrame) -> None:
    """Report the rows that have a `problem`, grouped by the problem and by their given split."""
    skipped = rows[rows["problem"] != ""]
    for (problem, side), named in skipped.groupby(["problem", "split"]):
        count = f"{len(named):,} {side}".rstrip()
        note(f"Skipped {count}, {problem}: {some(named['image'], 10)}")


def _note_remarks(index: pd.DataFrame) -> None:
    """Report the remarks on usable images, such as that a file has further pages."""
    for remark, named in index[index["status"] == Status.OK].groupby("reason")["image"]:
        if remark:
            note(f"Note on {len(named):,}, {remark}: {some(named, 3)}")
