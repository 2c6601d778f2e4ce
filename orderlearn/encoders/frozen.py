"""The frozen part of the network, which runs once per image."""

from collections.abc import Iterable, Iterator

import numpy as np
import torch

from orderlearn.core.hardware import autocast, device, gains_from_int8
from orderlearn.core.progress import batched
from orderlearn.encoders import onednn
from orderlearn.encoders.pixels import centre_pixels
from orderlearn.encoders.registry import create_encoder
from orderlearn.encoders.settings import EncoderSettings


class FrozenEncoder:
    def __init__(self, settings: EncoderSettings) -> None:
        self.settings = settings
        self.encoder = create_encoder(settings).to(device())
        self.checksum = self.encoder.checksum()
        self.int8 = settings.int8 and gains_from_int8() and onednn.is_usable()
        if self.int8:
            self.encoder.trade_precision(settings.size)

    def __call__(self, crops: Iterable[bytes]) -> np.ndarray:
        """Features [N, D] in float16."""
        nothing = np.zeros((0, self.encoder.width), np.float16)
        return np.concatenate([nothing, *self._batches(crops)])

    @torch.no_grad()
    def _batches(self, crops: Iterable[bytes]) -> Iterator[np.ndarray]:
        # On a CPU, batches that fit its cache are the fastest.
        size = 256 if device().type == "cuda" else max(1, 4 * 224**2 // self.settings.size**2)
        for batch in batched(crops, size):
            with autocast(not self.int8):  # bf16 cannot hold the steps of int8
                features = self.encoder(centre_pixels(batch, self.settings).to(device()))
            yield features.half().cpu().numpy()
