"""What every encoder does."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.linalg import vector_norm
from torch.nn.functional import interpolate

from orderlearn.encoders.int8 import quantize


class Encoder(nn.Module):
    """Maps uint8 pixels [B, 3, H, W] to features [B, D]."""

    width: int  # D
    mean: Tensor
    std: Tensor

    def __init__(self, mean: Sequence[float], std: Sequence[float]) -> None:
        super().__init__()
        self.register_buffer("mean", 255 * torch.tensor(mean)[:, None, None], persistent=False)
        self.register_buffer("std", 255 * torch.tensor(std)[:, None, None], persistent=False)

    def pooled(self, x: Tensor) -> list[Tensor]:
        """Features [B, D_i] of normalised pixels, from one or several depths."""
        raise NotImplementedError

    def forward(self, pixels: Tensor) -> Tensor:
        x = ((pixels - self.mean) / self.std).contiguous(memory_format=torch.channels_last)
        return torch.cat([part.float() for part in self.pooled(x)], 1)

    def trade_precision(self, size: int) -> None:
        """Become faster on a CPU, and no longer trainable."""
        blots = 255 * torch.rand(1, 3, 8, 8, generator=torch.Generator())
        quantize(self, interpolate(blots, size, mode="bilinear"))

    def checksum(self) -> float:
        """Tells other weights under the same name apart, however a library arranges them."""
        return sum(
            float(vector_norm(p.detach(), dtype=torch.double)) ** 2 for p in self.parameters()
        )
