"""Caching a frozen encoder's features."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np

from orderlearn.core.hardware import gains_from_bf16, gains_from_int8, largest_int8_input
from orderlearn.core.processes import is_first
from orderlearn.core.work import Work, in_parts
from orderlearn.data.images.degrade import degraded
from orderlearn.data.images.pack import Pack
from orderlearn.encoders.frozen import FrozenEncoder
from orderlearn.encoders.hub import pinned
from orderlearn.encoders.settings import EncoderSettings


def embed(aligned: Path, settings: EncoderSettings, work: Work) -> None:
    """Write a row of features for each crop, or copy the crops if the encoder is to be trained."""
    settings = pinned(settings)
    if is_first():
        (work.out / "encoder.json").write_text(json.dumps(settings.model_dump()), encoding="ascii")
        shutil.copyfile(aligned / "alignment.json", work.out / "alignment.json")
    if settings.trained:
        shutil.copyfile(aligned / "crops.arrow", work.out / "crops.arrow")
        return
    pack, encoder = Pack(aligned / "crops.arrow"), FrozenEncoder(settings)
    _write_npy("features", encoder, pack.__getitem__, len(pack), work)
    if rows := settings.degraded_rows(len(pack)):
        _write_npy("degraded", encoder, lambda place: degraded(pack[rows[place]]), len(rows), work)
    if is_first():
        facts = {"checksum": float(f"{encoder.checksum:.9g}"), "parts": encoder.parts}
        (work.out / "features.json").write_text(json.dumps(facts), encoding="ascii")


def _write_npy(
    name: str, encoder: FrozenEncoder, crop: Callable[[int], bytes], count: int, work: Work
) -> None:
    def write(rows: range, path: Path) -> None:
        path.write_bytes(encoder(map(crop, rows)).tobytes())

    # Parts are only resumed with the same weights and number format, since either can change.
    formats = f"{gains_from_int8() and largest_int8_input()}-{gains_from_bf16()}"
    folder = work.checkpoints / f"{name}-{encoder.checksum:.6g}-{formats}"
    parts = in_parts(count, write, folder, "Embedding")
    if is_first():
        header = {"descr": "<f2", "fortran_order": False, "shape": (count, sum(encoder.parts))}
        with (work.out / f"{name}.npy").open("wb") as joined:
            np.lib.format.write_array_header_1_0(joined, header)
            joined.writelines(part.read_bytes() for part in parts)
