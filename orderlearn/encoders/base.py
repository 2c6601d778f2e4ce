"""The base class of the image encoders."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor, nn
from torch.linalg import vector_norm
from torch.nn.functional import interpolate

from orderlearn.core.errors import UserError
from orderlearn.encoders.int8 import quantize


class Encoder(nn.Module):
    """Maps uint8 pixels [B, 3, H, W] to features [B, D]."""

    width: int  # The number of features, D.
    mean: Tensor
    std: Tensor

    def __init__(self, mean: Sequence[float], std: Sequence[float]) -> None:
        super().__init__()
        self.register_buffer("mean", 255 * torch.tensor(mean)[:, None, None], persistent=False)
        self.register_buffer("std", 255 * torch.tensor(std)[:, None, None], persistent=False)

    def pooled(self, x: Tensor) -> list[Tensor]:
        """Return features [B, D_i] of normalised pixels, from one or several depths."""
        raise NotImplementedError

    def forward(self, pixels: Tensor) -> Tensor:
        x = ((pixels - self.mean) / self.std).contiguous(memory_format=torch.channels_last)
        return torch.cat([part.float() for part in self.pooled(x)], 1)

    def trade_precision(self, size: int) -> None:
        """Quantize the network for speed on a CPU. It cannot be trained afterwards."""
        probe = 255 * torch.rand(1, 3, 8, 8, generator=torch.Generator())
        quantize(self, interpolate(probe, size, mode="bilinear"))

    def checksum(self) -> float:
        """Return the sum of the squared weights, which does not depend on their names."""
        return sum(
            float(vector_norm(p.detach(), dtype=torch.double)) ** 2 for p in self.parameters()
        )


@contextmanager
def loading(what: str) -> Iterator[None]:
    """Turn a failure to load a pretrained model into a message of one line."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:  # A name can mean any model, and each fails in its own way.
        cause = str(error).partition("\n")[0]
        # The libraries' own messages advise options that would run the code.
        if "trust_remote_code" in str(error) or "weights_only" in str(error):
            cause = "its files are damaged or hold code of their own, which orderlearn never runs"
        raise UserError(f"Cannot load {what}: {cause}") from None
