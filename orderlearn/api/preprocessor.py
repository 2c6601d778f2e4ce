"""From image files to a network's inputs: `align` and `embed`, in memory."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from orderlearn.core.errors import UserError, some
from orderlearn.core.progress import note, progress
from orderlearn.datasets.manifest import as_manifest
from orderlearn.encoders.frozen import FrozenEncoder
from orderlearn.faces.align import Crop, align
from orderlearn.images.degrade import degraded
from orderlearn.images.files import read_file
from orderlearn.models.card import Preprocessing
from orderlearn.sampling.rectify import with_crops
from orderlearn.training.inputs import Inputs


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

    def dataset(self, rows: pd.DataFrame, to_train: bool = False) -> tuple[pd.DataFrame, Inputs]:
        """The manifest and inputs of labelled images. Those with a `problem` are named."""
        records: list[tuple[str, str, str]] = []
        views = []
        wanted = self.preprocessing.encoder.degraded_rows(len(rows) if to_train else 0)

        def crops() -> Iterator[bytes]:
            found = self.crops(Path(path) for path in rows["path"])
            for crop in progress(found, "Reading images", len(rows)):
                if len(records) in wanted:
                    views.append(crop.bytes)
                records.append(crop[:3])
                yield crop.bytes

        inputs = self.inputs(crops())
        if self.frozen and views:
            inputs = replace(
                inputs, degraded=self.frozen(map(degraded, progress(views, "Degrading")))
            )
        index = pd.DataFrame(records, columns=Crop._fields[:3], dtype=str)
        given = with_crops(as_manifest(rows), index.assign(image=rows["image"].to_numpy()))
        name_skipped(given)
        if (given["problem"] != "").all():
            raise UserError("None of the images can be used")
        return given, inputs


def name_skipped(rows: pd.DataFrame) -> None:
    for problem, skipped in rows[rows["problem"] != ""].groupby("problem"):
        note(f"Skipped {len(skipped):,}, {problem}: {some(skipped['image'], 10)}")
