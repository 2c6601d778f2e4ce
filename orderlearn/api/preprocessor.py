"""Turning image files into a network's inputs, as `align` and `embed` do, but with a cache."""

import copy
import hashlib
import json
import math
import re
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from importlib.metadata import distributions
from itertools import chain, repeat
from pathlib import Path

import numpy as np
import safetensors.torch
import torch

from orderlearn.api.cache import Cache, digest
from orderlearn.core import hardware
from orderlearn.core.errors import UserError
from orderlearn.core.progress import batched, duration, note, progress
from orderlearn.data.faces.align import BATCH, Crop, align
from orderlearn.data.images.files import ImageFile, read_file
from orderlearn.data.images.status import Status
from orderlearn.encoders.frozen import FrozenEncoder
from orderlearn.encoders.hub import is_folder
from orderlearn.encoders.own import OwnEncoder
from orderlearn.encoders.settings import OWN, EncoderSettings
from orderlearn.models.card import Preprocessing
from orderlearn.training.inputs import Inputs

STREAMED = 32  # Results that are streamed come in batches of so many images.
TIMED = 8  # The pace is measured over twice so many images, after so many.
UNSEEN = {"degrade_every"}  # These settings do not change an image's features.
SOURCES = ("api/preprocessor.py", "core/**/*.py", "data/**/*.py", "encoders/**/*.py")
LIBRARIES = (
    *("numpy", "scipy", "torch", "torchvision", "transformers", "timm", "mtcnn", "pillow"),
    *("pillow-heif", "pydicom", "tifffile", "imagecodecs", "opencv-python-headless", "onnxruntime"),
)


def code_digest(package: Path) -> bytes:
    """Hash the code and the libraries' versions that cached results depend on."""
    sources = [file.read_bytes() for pattern in SOURCES for file in sorted(package.glob(pattern))]
    return digest([*sources, *([d.version for d in distributions(name=n)] for n in LIBRARIES)])


CODE = code_digest(Path(__file__).parents[1])  # Read now, since the files may be edited later.


class Preprocessor:
    """Crops and encodes images, and loads the encoder only when needed.

    It keeps the crops and features only `through` a cache. `graph` is a distilled model's encoder.
    """

    def __init__(self, preprocessing: Preprocessing, graph: bytes = b"") -> None:
        self._settings, self._graph = preprocessing, graph
        self._cache: Cache | None = None
        # Copies share this, so that the encoder loads once for all of them.
        self._encoder = cache(self._load_encoder)

    def through(self, cache: Cache) -> "Preprocessor":
        cached = copy.copy(self)
        cached._cache = cache
        return cached

    @cached_property
    def preprocessing(self) -> Preprocessing:
        """The settings, with the encoder's checksum and widths, which are cached."""
        if self._settings.encoder.trained:
            return self._settings
        with Cache() as kept:
            key = digest([self._encoder_key, "facts"])
            facts = kept.get(key) or kept.put(key, json.dumps(self._facts()).encode())
        return self._checked(*json.loads(facts))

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
            return Inputs(self.preprocessing, self.features(listed, range(len(listed))))
        return Inputs(self._checked(*self._facts()), self._encoder()(crops))

    def embedded(self, paths: Iterable[Path]) -> Iterator[tuple[Crop, np.ndarray]]:
        """Yield each file's crop and its features from a frozen encoder, as they are ready."""
        for crops in batched(self.crops(paths), STREAMED):
            features = np.asarray(self.inputs(crop.bytes for crop in crops).data)
            yield from zip(crops, features, strict=True)

    def features(
        self,
        crops: Sequence[bytes],
        rows: Sequence[int],
        view: Callable[[bytes], bytes] = bytes,
        title: str | None = None,
        watch: Callable[[list[bytes]], None] | None = None,
    ) -> np.ndarray:
        """Return the features [len(rows), D] of `view(crop)`, caching each as it is computed.

        After each that had to be computed, `watch` gets the bytes of all so far.
        """
        assert self._cache
        keys = [digest([self._encoder_key, view.__name__, crops[row]]) for row in rows]
        found = {key: self._cache.get(key) or b"" for key in keys}
        missing = {key: row for key, row in zip(keys, rows, strict=True) if not found[key]}
        # A feature's last bit can depend on the batch size, though not on the other images in
        # the batch. Padding the last batch makes the features the same in every run.
        views = chain((view(crops[row]) for row in missing.values()), repeat(crops[0]))
        made = chain.from_iterable(self._encoder().batches(views) if missing else ())
        counted = iter(_announced(missing, title) if title else missing)
        done: list[bytes] = []
        for key in keys:
            if is_new := not found[key]:
                found[key] = self._cache.put(next(counted), next(made).tobytes())
            done.append(found[key])
            if is_new and watch:
                watch(done)
        next(counted, None)  # This closes the progress bar.
        return as_features(done)

    def _load_encoder(self) -> FrozenEncoder | OwnEncoder:
        """Load the encoder. If its weights are pinned, what was prepared of them is cached."""
        settings = self._settings.encoder
        if settings.encoder == OWN:
            return OwnEncoder(self._graph, settings)
        if not all(map(_is_pinned, settings.members)):
            return FrozenEncoder(settings)
        keys = [
            digest([CODE, _hardware_key(), own.model_dump(exclude=UNSEEN)])
            for own in settings.members
        ]
        with Cache() as kept:
            earlier = [
                safetensors.torch.load(entry) if (entry := kept.get(key)) else {} for key in keys
            ]
            encoder = FrozenEncoder(settings, earlier)
            for key, before, prepared in zip(keys, earlier, encoder.prepared, strict=True):
                if not before:
                    kept.put(key, safetensors.torch.save(dict(prepared)))
        return encoder

    def _facts(self) -> tuple[float, Sequence[int]]:
        return self._encoder().checksum, self._encoder().parts

    def _checked(self, checksum: float, parts: Sequence[int]) -> Preprocessing:
        """Return the settings with these facts. Other weights than a model's own are refused."""
        known = self._settings.checksum or checksum
        if not math.isclose(checksum, known, rel_tol=1e-6):
            name = self._settings.encoder.encoder
            raise UserError(f"The weights of {name} are not those that this model was trained on")
        return self._settings.model_copy(update={"checksum": known, "parts": tuple(parts)})

    @cached_property
    def _encoder_key(self) -> bytes:
        """A hash that identifies the encoder. It is loaded only if its weights are not pinned."""
        settings, weights = self._settings.encoder, list[object]([self._graph])
        for own in settings.members:
            if own.encoder in ("small", OWN) or _is_pinned(own):
                continue
            if not is_folder(own.encoder, own.revision):
                weights.append(self._encoder().checksum)  # A branch or a tag can move.
                continue
            for path in sorted(Path(own.encoder).glob("*")):
                with suppress(OSError), path.open("rb") as file:
                    weights += [path.name, hashlib.file_digest(file, "sha256").digest()]
        return digest([CODE, _hardware_key(), settings.model_dump(exclude=UNSEEN), *weights])

    def _cached_crops(self, kept: Cache, paths: Iterable[ImageFile]) -> Iterator[Crop]:
        alignment = self._settings.alignment
        context = digest([CODE, _hardware_key(), alignment.model_dump()])
        for files in batched(map(read_file, paths), BATCH):
            keys = [digest([context, file]) for file in files]
            entries = [kept.get(key) for key in keys]
            missing = [file for file, entry in zip(files, entries, strict=True) if not entry]
            made = align(((file, False) for file in missing), alignment)
            for key, entry in zip(keys, entries, strict=True):
                if entry:
                    header, _, data = entry.partition(b"\n")
                    status, reason, pixels, box = json.loads(header)
                    crop = Crop(Status(status), reason, pixels, data, tuple(box))
                elif (crop := next(made)).status != Status.UNREADABLE:
                    kept.put(key, json.dumps([*crop[:3], crop.box]).encode() + b"\n" + crop.bytes)
                yield crop


def as_features(rows: Sequence[bytes]) -> np.ndarray:
    return np.frombuffer(bytearray().join(rows), np.float16).reshape(len(rows), -1)


def _announced(keys: Collection[bytes], title: str) -> Iterator[bytes]:
    """Yield the keys under a progress bar. Once the pace is known, say how long they will take."""
    start = 0.0
    for number, key in enumerate(progress(keys, title)):
        if number == TIMED:  # The first images were slower, while the kernels were chosen.
            start = time.monotonic()
        elif number == 3 * TIMED:
            seconds = (time.monotonic() - start) / (2 * TIMED) * (len(keys) - number)
            if seconds > 60 and hardware.device().type == "cpu":
                note(f"{title} {len(keys):,} images will take about {duration(seconds)}")
        yield key


def _is_pinned(settings: EncoderSettings) -> bool:
    return bool(re.fullmatch("[0-9a-f]{40}", settings.revision or ""))


def _hardware_key() -> tuple[object, ...]:
    """Describe the hardware, which decides the kernels and so the last bits of the results."""
    device, cpu = hardware.device().type, torch.backends.cpu.get_cpu_capability()
    int8 = hardware.gains_from_int8(), hardware.largest_int8_input()
    return (
        device,
        device == "cuda" and torch.cuda.get_device_name(),
        cpu,
        hardware.gains_from_bf16(),
        int8,
    )
