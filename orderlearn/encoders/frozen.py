"""The frozen part of the network, which runs once per image."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import interpolate

from orderlearn.core.hardware import autocast, device, free_memory, gains_from_int8
from orderlearn.core.progress import batched
from orderlearn.encoders import onednn
from orderlearn.encoders.int8 import quantize, rounded_layers
from orderlearn.encoders.pixels import centre_pixels
from orderlearn.encoders.registry import create_encoder
from orderlearn.encoders.settings import EncoderSettings

Prepared = Mapping[str, Tensor]
BYTES_PER_PIXEL = 1000  # VGG16 needs the most memory, about 800 bytes in fp32.


class FrozenEncoder:
    """One or several encoders. Given an earlier run's `prepared`, they start at once."""

    def __init__(self, settings: EncoderSettings, prepared: Sequence[Prepared] = ()) -> None:
        self.settings = settings
        earlier = prepared or [{}] * len(settings.members)
        self.members = [Member(*pair) for pair in zip(settings.members, earlier, strict=True)]
        self.prepared = [member.prepared for member in self.members]
        self.checksum = sum(float(own["checksum"]) for own in self.prepared)
        self.parts = tuple(width for member in self.members for width in member.encoder.parts)

    def __call__(self, crops: Iterable[bytes]) -> np.ndarray:
        """Return the features [N, D], in float16."""
        nothing = np.zeros((0, sum(self.parts)), np.float16)
        return np.concatenate([nothing, *self.batches(crops)])

    def batches(self, crops: Iterable[bytes]) -> Iterator[np.ndarray]:
        """Yield the features of a few crops at a time, as soon as they are known."""
        on_gpu, waiting = device().type != "cpu", []
        for batch in batched(crops, batch_size(max(m.size for m in self.settings.members))):
            waiting.append(torch.cat([member(batch) for member in self.members], 1))
            # A GPU goes on with the newest batch while the next one is decoded.
            while len(waiting) > on_gpu:
                yield waiting.pop(0).cpu().numpy()
        yield from (features.cpu().numpy() for features in waiting)


class Member:
    """A single encoder, in the number format that is fastest on this machine."""

    def __init__(self, settings: EncoderSettings, prepared: Prepared) -> None:
        self.settings = settings
        self.int8 = settings.int8 and gains_from_int8() and onednn.is_usable()
        parts = tuple(prepared["parts"].tolist()) if prepared else ()
        self.encoder = create_encoder(settings, parts)
        self.prepared = prepared or self._prepare()
        if self.int8:
            quantize(self.encoder, self.prepared)
        self.encoder.to(device())

    def _prepare(self) -> Prepared:
        noise = 255 * torch.rand(1, 3, 8, 8, generator=torch.Generator())
        probe = interpolate(noise, self.settings.size, mode="bilinear")
        return {
            "checksum": torch.tensor(self.encoder.checksum(), dtype=torch.double),
            "parts": torch.tensor(self.encoder.parts),
            **(rounded_layers(self.encoder, probe) if self.int8 else {}),
        }

    @torch.no_grad()
    def __call__(self, crops: Sequence[bytes]) -> Tensor:
        with autocast(not self.int8):  # bf16 is too coarse for the scales of int8.
            return self.encoder(centre_pixels(crops, self.settings).to(device())).half()


def batch_size(side: int) -> int:
    """A CPU is fastest on batches that fit its cache, and a GPU on those that keep it busy."""
    pixels = 4 * 224**2
    if device().type != "cpu":
        pixels = min(256 * 224**2, free_memory() // 2 // BYTES_PER_PIXEL)
    # With a power of two, small changes in the free memory do not change the features' last bits.
    return 2 ** int(np.log2(np.clip(pixels // side**2, 1, 1024)))
