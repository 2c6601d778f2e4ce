"""The frozen part of the network, which runs once per image."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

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
        """Return the features [N, D], in float16."""
        nothing = np.zeros((0, self.encoder.width), np.float16)
        return np.concatenate([nothing, *self.batches(crops)])

    def batches(self, crops: Iterable[bytes]) -> Iterator[np.ndarray]:
        """Yield the features of a few crops at a time, as soon as they are known."""
        # On a CPU, batches that fit its cache are the fastest.
        on_gpu = device().type == "cuda"
        size = max(1, (256 if on_gpu else 4) * 224**2 // self.settings.size**2)
        waiting = []
        for batch in batched(crops, min(size, 1024)):
            waiting.append(self._encode(batch))
            # A GPU goes on with the newest batch while the next one is decoded.
            while len(waiting) > on_gpu:
                yield waiting.pop(0).cpu().numpy()
        yield from (features.cpu().numpy() for features in waiting)

    @torch.no_grad()
    def _encode(self, crops: Sequence[bytes]) -> Tensor:
        with autocast(not self.int8):  # bf16 is too coarse for the scales of int8.
            return self.encoder(centre_pixels(crops, self.settings).to(device())).half()
