"""What a network is fed: cached features, or pixels when its encoder is trained too."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor

from orderlearn.encoders.embed import centre_pixels, to_pixels
from orderlearn.encoders.hardware import device
from orderlearn.encoders.settings import EncoderSettings
from orderlearn.faces.settings import AlignSettings
from orderlearn.images.pack import Pack
from orderlearn.models.card import Preprocessing


@dataclass(frozen=True)
class Inputs:
    preprocessing: Preprocessing
    data: np.ndarray | Pack | list[bytes]  # features [N, D], or N crops

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Map what `embed` wrote, without reading it into memory."""
        encoder = EncoderSettings.model_validate_json((folder / "encoder.json").read_text())
        alignment = AlignSettings.model_validate_json((folder / "alignment.json").read_text())
        if encoder.trained:
            preprocessing = Preprocessing(alignment=alignment, encoder=encoder)
            return cls(preprocessing, Pack(folder / "crops.arrow"))
        checksum = float((folder / "checksum.txt").read_text())
        preprocessing = Preprocessing(alignment=alignment, encoder=encoder, checksum=checksum)
        return cls(preprocessing, np.load(folder / "features.npy", mmap_mode="r"))

    def batch(self, rows: np.ndarray, augment: bool = False) -> Tensor:
        if isinstance(self.data, np.ndarray):
            return torch.from_numpy(self.data[rows]).to(device()).float()
        settings, crops = self.preprocessing.encoder, [self.data[row] for row in rows]
        if not augment:
            return centre_pixels(crops, settings).to(device())
        pixels = to_pixels(crops, settings.size + settings.margin).to(device())
        return jitter(random_crop_and_flip(pixels, settings.size))


def random_crop_and_flip(pixels: Tensor, size: int) -> Tensor:
    corners = torch.randint(pixels.shape[-1] - size + 1, (len(pixels), 2)).tolist()
    crops = torch.stack(
        [
            image[:, y : y + size, x : x + size]
            for image, (y, x) in zip(pixels, corners, strict=True)
        ]
    )
    flipped = torch.rand(len(crops), 1, 1, 1, device=crops.device) < 0.5
    return torch.where(flipped, crops.flip(-1), crops)


def jitter(pixels: Tensor, strength: float = 0.1) -> Tensor:
    """Vary each image's saturation, contrast and brightness."""
    factors = 1 + strength * (2 * torch.rand(3, len(pixels), 1, 1, 1, device=pixels.device) - 1)
    x = pixels.float()
    x = torch.lerp(x.mean(1, keepdim=True), x, factors[0])
    x = torch.lerp(x.mean((1, 2, 3), keepdim=True), x, factors[1])
    return (x * factors[2]).clamp(0, 255)
