"""Turning image files into a network's inputs, as `align` and `embed` do, but with a cache."""

import copy
import hashlib
import json
import math
import mmap
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from importlib.metadata import distributions
from io import BytesIO
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch

from orderlearn.api.cache import Cache, digest
from orderlearn.core import hardware
from orderlearn.core.errors import UserError, some
from orderlearn.core.progress import batched, note, progress
from orderlearn.data.datasets.manifest import as_manifest
from orderlearn.data.faces.align import BATCH, Crop, align
from orderlearn.data.images.degrade import degraded
from orderlearn.data.images.files import ImageFile, read_file
from orderlearn.data.images.status import Status
from orderlearn.data.sampling.pictures import with_pictures
from orderlearn.data.sampling.rectify import rectify, with_crops
from orderlearn.data.sampling.settings import RectifySettings
from orderlearn.encoders.frozen import FrozenEncoder
from orderlearn.encoders.hub import is_folder
from orderlearn.models.card import Preprocessing
from orderlearn.training.inputs import Inputs

STREAMED = 32  # Results that are streamed come in batches of so many images.
SOURCES = ("api/preprocessor.py", "core/**/*.py", "data/**/*.py", "encoders/**/*.py")
LIBRARIES = (
    *("numpy", "scipy", "torch", "torchvision", "transformers", "timm", "mtcnn", "pillow"),
    *("pillow-heif", "pydicom", "tifffile", "imagecodecs", "opencv-python-headless"),
)


def code_digest(package: Path) -> bytes:
    """Hash the code and the libraries' versions that cached results depend on."""
    sources = [file.read_bytes() for pattern in SOURCES for file in sorted(package.glob(pattern))]
    return digest([*sources, *([d.version for d in distributions(name=n)] for n in LIBRARIES)])


CODE = code_digest(Path(__file__).parents[1])  # Read now, since the files may be edited later.


class Dataset(NamedTuple):
    rows: pd.DataFrame  # This is the manifest. Its column `row` indexes `crops` and `inputs`.
    crops: Sequence[bytes]
    inputs: Inputs


class Preprocessor:
    """Crops and encodes images, and loads the encoder only when needed.

    `dataset` always uses the cache. `crops` and `inputs` do so only `through` one.
    """

    def __init__(self, preprocessing: Preprocessing) -> None:
        self._settings = preprocessing
        self._cache: Cache | None = None

    def through(self, cache: Cache) -> "Preprocessor":
        cached = copy.copy(self)
        cached._cache = cache
        return cached

    @cached_property
    def preprocessing(self) -> Preprocessing:
        """The settings, including the checksum of the encoder's weights, which is cached."""
        if self._settings.encoder.trained:
            return self._settings
        with Cache() as cache:
            key = digest([self._encoder_key, "checksum"])
            checksum = cache.get(key) or cache.put(key, str(self._encoder.checksum).encode())
        return self._with_checksum(float(checksum))

    def crops(self, paths: Iterable[ImageFile], all_faces: bool = False) -> Iterator[Crop]:
        if self._cache and not all_faces:
            return self._cached_crops(self._cache, paths)
        files = ((read_file(path), False) for path in paths)
        return align(files, self._settings.alignment, all_faces)

    def inputs(self, crops: Iterable[bytes]) -> Inputs:
        if self._settings.encoder.trained:
            return Inputs(self._settings, list(crops))
        if self._cache:
            listed = list(crops)
            features = self._features(self._cache, listed, range(len(listed)), bytes, None)
            return Inputs(self.preprocessing, features)
        return Inputs(self._with_checksum(self._encoder.checksum), self._encoder(crops))

    def embedded(self, paths: Iterable[Path]) -> Iterator[tuple[Crop, np.ndarray]]:
        """Yield each file's crop and its features from a frozen encoder, as they are ready."""
        for crops in batched(self.crops(paths), STREAMED):
            features = np.asarray(self.inputs(crop.bytes for crop in crops).data)
            yield from zip(crops, features, strict=True)

    def dataset(self, rows: pd.DataFrame, to_train: bool = False) -> Dataset:
        """Crop and encode labelled images through the cache, and report the unusable ones."""
        preprocessing = self.preprocessing  # A wrong encoder is refused before any image is read.
        with Cache() as cache:
            found = self._cached_crops(cache, map(Path, rows["path"]))
            crops = _CropFile(progress(found, "Reading images", len(rows)))
            index = pd.DataFrame(crops.details, columns=Crop._fields[:3], dtype=str)
            index = index.assign(image=rows["image"].to_numpy())
            given = with_crops(as_manifest(rows), index)
            name_skipped(given)
            if (given["problem"] != "").all():
                raise UserError("None of the images can be used")
            _note_remarks(index)
            if preprocessing.encoder.trained:
                inputs = Inputs(preprocessing, crops)
            else:
                features = self._features(cache, crops, range(len(crops)), bytes, "Embedding")
                chosen = preprocessing.encoder.degraded_rows(len(crops) if to_train else 0)
                views = (
                    self._features(cache, crops, chosen, degraded, "Degrading") if chosen else None
                )
                inputs = Inputs(preprocessing, features, views)
            return Dataset(_with_cached_pictures(cache, given, crops), crops, inputs)

    @cached_property
    def _encoder(self) -> FrozenEncoder:
        encoder = FrozenEncoder(self._settings.encoder)
        self._with_checksum(encoder.checksum)
        return encoder

    def _with_checksum(self, checksum: float) -> Preprocessing:
        """Record the checksum if there is none yet, and otherwise refuse other weights."""
        if self._settings.checksum is None:
            self._settings = self._settings.model_copy(update={"checksum": checksum})
        elif not math.isclose(checksum, self._settings.checksum, rel_tol=1e-6):
            name = self._settings.encoder.encoder
            raise UserError(f"The weights of {name} are not those that this model was trained on")
        return self._settings

    @cached_property
    def _encoder_key(self) -> bytes:
        """A hash that identifies the encoder. It is loaded only if its weights are not pinned."""
        settings = self._settings.encoder
        name, weights = settings.encoder, list[object]()
        if name != "small" and is_folder(name, settings.revision):
            for path in sorted(Path(name).glob("*")):
                with suppress(OSError), path.open("rb") as file:
                    weights += [path.name, hashlib.file_digest(file, "sha256").digest()]
        elif name != "small" and not re.fullmatch("[0-9a-f]{40}", settings.revision or ""):
            weights = [self._encoder.checksum]  # The weights behind a branch or a tag can change.
        return digest(
            [CODE, _hardware_key(), settings.model_dump(exclude={"degrade_every"}), weights]
        )

    def _cached_crops(self, cache: Cache, paths: Iterable[ImageFile]) -> Iterator[Crop]:
        alignment = self._settings.alignment
        context = digest([CODE, _hardware_key(), alignment.model_dump()])
        for files in batched(map(read_file, paths), BATCH):
            keys = [digest([context, file]) for file in files]
            entries = [cache.get(key) for key in keys]
            missing = [file for file, entry in zip(files, entries, strict=True) if not entry]
            made = align(((file, False) for file in missing), alignment)
            for key, entry in zip(keys, entries, strict=True):
                if entry:
                    header, _, data = entry.partition(b"\n")
                    status, reason, pixels, box = json.loads(header)
                    crop = Crop(Status(status), reason, pixels, data, tuple(box))
                elif (crop := next(made)).status != Status.UNREADABLE:
                    cache.put(key, json.dumps([*crop[:3], crop.box]).encode() + b"\n" + crop.bytes)
                yield crop

    def _features(
        self,
        cache: Cache,
        crops: Sequence[bytes],
        rows: range,
        view: Callable[[bytes], bytes],
        title: str | None,
    ) -> np.ndarray:
        """Return the features [len(rows), D] of `view(crop)`, caching each as it is computed."""
        keys = {row: digest([self._encoder_key, view.__name__, crops[row]]) for row in rows}
        found = {key: cache.get(key) or b"" for key in keys.values()}
        if missing := {key: row for row, key in keys.items() if not found[key]}:
            # A feature's last bit can depend on the batch size, though not on the other images in
            # the batch. Padding the last batch makes the features the same in every run.
            views = chain((view(crops[row]) for row in missing.values()), repeat(crops[0]))
            made = chain.from_iterable(self._encoder.batches(views))
            for key in progress(missing, title) if title else missing:
                found[key] = cache.put(key, next(made).tobytes())
        joined = bytearray().join(found[key] for key in keys.values())
        return np.frombuffer(joined, np.float16).reshape(len(rows), -1)


class _CropFile(Sequence[bytes]):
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


def _hardware_key() -> tuple[object, ...]:
    """Describe the hardware, which decides the kernels and so the last bits of the results."""
    gpu = hardware.device().type == "cuda" and torch.cuda.get_device_name()
    cpu = torch.backends.cpu.get_cpu_capability()
    return gpu, cpu, hardware.gains_from_bf16(), hardware.gains_from_int8()


def _with_cached_pictures(cache: Cache, given: pd.DataFrame, crops: _CropFile) -> pd.DataFrame:
    key = digest(chain([CODE, given[["image", "row", "digest"]].to_numpy().tolist()], crops))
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
