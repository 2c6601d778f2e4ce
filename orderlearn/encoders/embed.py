"""The frozen part of the network, which runs once per image."""

import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from orderlearn.core.progress import batched, progress
from orderlearn.encoders.hardware import autocast, device, gains_from_int8
from orderlearn.encoders.int8 import quantize
from orderlearn.encoders.registry import create_encoder
from orderlearn.encoders.settings import EncoderSettings
from orderlearn.images.crops import decode_crop
from orderlearn.images.pack import Pack


def to_pixels(crops: Iterable[bytes], size: int) -> Tensor:
    """uint8 [B, 3, size, size]."""
    arrays = np.stack([np.asarray(decode_crop(crop, size)) for crop in crops])
    return torch.from_numpy(arrays).permute(0, 3, 1, 2)


def centre_pixels(crops: Iterable[bytes], settings: EncoderSettings) -> Tensor:
    inner = slice(settings.margin // 2, settings.margin // 2 + settings.size)
    return to_pixels(crops, settings.size + settings.margin)[:, :, inner, inner]


class FrozenEncoder:
    def __init__(self, settings: EncoderSettings) -> None:
        self.settings = settings
        self.encoder = create_encoder(settings).to(device())
        self.checksum = self.encoder.checksum()
        self.int8 = settings.int8 and gains_from_int8()
        if self.int8:
            quantize(self.encoder)

    @torch.no_grad()
    def __call__(self, crops: Iterable[bytes]) -> Iterator[np.ndarray]:
        """Batches of float16 features [B, D]."""
        # On a CPU, batches that fit its cache are the fastest.
        size = 256 if device().type == "cuda" else max(1, 4 * 224**2 // self.settings.size**2)
        for batch in batched(crops, size):
            with autocast(not self.int8):  # bf16 cannot hold the steps of int8
                features = self.encoder(centre_pixels(batch, self.settings).to(device()))
            yield features.half().cpu().numpy()


def embed(crops: Path, settings: EncoderSettings, out: Path) -> None:
    """Write one row of features per crop. An encoder that is trained gets the crops themselves."""
    (out / "encoder.json").write_text(settings.model_dump_json())
    if settings.trained:
        shutil.copyfile(crops, out / "crops.arrow")
        return
    pack, encoder = Pack(crops), FrozenEncoder(settings)
    (out / "checksum.txt").write_text(f"{encoder.checksum:.9g}")
    shape = (len(pack), encoder.encoder.width)
    features = np.lib.format.open_memmap(out / "features.npy", "w+", np.float16, shape)
    row = 0
    for batch in encoder(progress(pack, "Embedding", len(pack))):
        features[row : row + len(batch)] = batch
        row += len(batch)
    features.flush()
