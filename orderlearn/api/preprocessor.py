"""From image files to a network's inputs: `align` and `embed`, in memory."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from orderlearn.core.errors import UserError, some
from orderlearn.core.progress import note, progress
from orderlearn.data.datasets.manifest import as_manifest
from orderlearn.data.faces.align import Crop, align
from orderlearn.data.images.degrade import degraded
from orderlearn.data.images.files import read_file
from orderlearn.data.images.status import Status
from orderlearn.data.sampling.pictures import with_pictures
from orderlearn.data.sampling.rectify import with_crops
from orderlearn.encoders.frozen import FrozenEncoder
from orderlearn.models.card import Preprocessing
from orderlearn.training.inputs import Inputs


class Dataset(NamedTuple):
    rows: pd.DataFrame  # the manifest, whose `row` indexes the other two
    crops: list[bytes]
    inputs: Inputs


class Preprocessor:
    def __init__(self, preprocessing: Preprocessing) -> None:
        self.preprocessing = preprocessing
        settings, expected = preprocessing.encoder, preprocessing.checksum
        self.frozen = None if settings.trained else FrozenEncoder(settings)
        if self.frozen and expected is None:
            self.preprocessing = preprocessing.model_copy(update={"checksum": self.frozen.checksum})
        if (
            self.frozen
            and expected
            and not math.isclose(self.frozen.checksum, expected, rel_tol=1e-6)
        ):
            raise UserError(
                f"The weights of {settings.encoder} are not those that this model was trained on"
            )

    def crops(self, paths: Iterable[Path]) -> Iterator[Crop]:
        return align(((read_file(path), False) for path in paths), self.preprocessing.alignment)

    def inputs(self, crops: Iterable[bytes]) -> Inputs:
        data = self.frozen(crops) if self.frozen else list(crops)
        return Inputs(self.preprocessing, data)

    def dataset(self, rows: pd.DataFrame, to_train: bool = False) -> Dataset:
        """Read labelled images, and name those that cannot be used."""
        found = list(progress(self.crops(map(Path, rows["path"])), "Reading images", len(rows)))
        crops = [crop.bytes for crop in found]
        index = pd.DataFrame([crop[:3] for crop in found], columns=Crop._fields[:3], dtype=str)
        given = with_crops(as_manifest(rows), index.assign(image=rows["image"].to_numpy()))
        name_skipped(given)
        if (given["problem"] != "").all():
            raise UserError("None of the images can be used")
        _name_remarks(rows["image"], found)
        inputs = self.inputs(progress(crops, "Embedding"))
        views = [crops[row] for row in self.preprocessing.encoder.degraded_rows(len(crops))]
        if self.frozen and views and to_train:
            features = self.frozen(map(degraded, progress(views, "Degrading")))
            inputs = replace(inputs, degraded=features)
        return Dataset(with_pictures(given, crops), crops, inputs)


def name_skipped(rows: pd.DataFrame) -> None:
    """Count and name the rows that have a `problem`, for each side that the table gave them."""
    skipped = rows[rows["problem"] != ""]
    for (problem, side), named in skipped.groupby(["problem", "split"]):
        count = f"{len(named):,} {side}".rstrip()
        note(f"Skipped {count}, {problem}: {some(named['image'], 10)}")


def _name_remarks(images: pd.Series, crops: list[Crop]) -> None:
    """A usable image may still have a remark, such as that it has further pages."""
    remarks = [crop.reason if crop.status == Status.OK else "" for crop in crops]
    for remark, named in images.groupby(remarks):
        if remark:
            note(f"Note on {len(named):,}, {remark}: {some(named, 3)}")
