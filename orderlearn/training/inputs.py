"""What a network is fed: cached features, or pixels when its encoder is trained too."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor

from orderlearn.core.errors import UserError
from orderlearn.core.hardware import device
from orderlearn.core.processes import own_share, process_count
from orderlearn.data.faces.settings import AlignSettings
from orderlearn.data.images.pack import Pack
from orderlearn.encoders.pixels import centre_pixels, to_pixels
from orderlearn.encoders.settings import EncoderSettings
from orderlearn.models.card import Preprocessing
from orderlearn.training.augment import DRAWS, augment

DEGRADED_SHARE = 0.5  # of the times that an image with a degraded view is trained on


@dataclass(frozen=True)
class Inputs:
    preprocessing: Preprocessing
    data: np.ndarray | Sequence[bytes]  # features [N, D], or N crops
    degraded: np.ndarray | None = None  # features of the encoder's `degraded_rows`

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Map what `embed` wrote, without reading it into memory."""
        encoder = EncoderSettings.model_validate_json((folder / "encoder.json").read_text())
        alignment = AlignSettings.model_validate_json((folder / "alignment.json").read_text())
        if encoder.trained:
            preprocessing = Preprocessing(alignment=alignment, encoder=encoder)
            return cls(preprocessing, Pack(folder / "crops.arrow"))
        facts = json.loads((folder / "features.json").read_text())
        preprocessing = Preprocessing(alignment=alignment, encoder=encoder, **facts)
        names = ["features", "degraded"] if encoder.degrade_every else ["features"]
        return cls(preprocessing, *(np.load(folder / f"{n}.npy", mmap_mode="r") for n in names))

    @property
    def are_pixels(self) -> bool:
        return self.preprocessing.encoder.trained

    def batch(self, rows: np.ndarray, augmented: bool = False) -> Tensor:
        """Return these rows' features or pixels. Under torchrun, each process gets its share."""
        if not isinstance(self.data, np.ndarray):
            return self._pixels(rows, augmented)
        features = self.data[rows]
        if augmented and self.degraded is not None:
            places, rest = np.divmod(rows, self.preprocessing.encoder.degrade_every or 1)
            swapped = (rest == 0) & (torch.rand(len(rows)).numpy() < DEGRADED_SHARE)
            features[swapped] = self.degraded[places[swapped]]
        return torch.from_numpy(features).to(device()).float()

    def _pixels(self, rows: np.ndarray, augmented: bool) -> Tensor:
        if len(rows) < process_count():
            raise UserError(f"A batch of {len(rows)} is too small for {process_count()} processes")
        settings, own = self.preprocessing.encoder, own_share(len(rows))
        crops = [self.data[row] for row in rows[own]]
        if not augmented:
            return centre_pixels(crops, settings).to(device())
        pixels = to_pixels(crops, settings.size + settings.margin).to(device())
        return augment(pixels, settings.size, torch.rand(len(rows), DRAWS)[own])
