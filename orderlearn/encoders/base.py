"""The base class of the image encoders."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor, nn
from torch.linalg import vector_norm

from orderlearn.core.errors import UserError
from orderlearn.encoders.settings import EncoderSettings


class Encoder(nn.Module):
    """Maps uint8 pixels [B, 3, H, W] to features [B, D]."""

    parts: tuple[int, ...]  # The widths of the results of `pooled`.
    mean: Tensor
    std: Tensor

    def __init__(self, mean: Sequence[float], std: Sequence[float]) -> None:
        super().__init__()
        self.register_buffer("mean", 255 * torch.tensor(mean)[:, None, None], persistent=False)
        self.register_buffer("std", 255 * torch.tensor(std)[:, None, None], persistent=False)

    @property
    def width(self) -> int:
        return sum(self.parts)

    def pooled(self, x: Tensor) -> list[Tensor]:
        """Return features [B, D_i] of normalised pixels, from one or several depths."""
        raise NotImplementedError

    def forward(self, pixels: Tensor) -> Tensor:
        x = ((pixels - self.mean) / self.std).contiguous(memory_format=torch.channels_last)
        return torch.cat([part.float() for part in self.pooled(x)], 1)

    def checksum(self) -> float:
        """Return the sum of the squared weights, which does not depend on their names."""
        return sum(
            float(vector_norm(p.detach(), dtype=torch.double)) ** 2 for p in self.parameters()
        )


def tapped(states: Sequence[Tensor], depths: int) -> list[Tensor]:
    """Pick among the states before and after each block: of twelve, those after 6, 8, 10 and 12."""
    return [states[round((len(states) - 1) * sixths / 6)] for sixths in range(7 - depths, 7)]


def pool(states: Sequence[Tensor], settings: EncoderSettings) -> list[Tensor]:
    """Reduce tokens [B, N, D] or maps [B, D, H, W] to their means and, if wanted, their spreads.

    A crack or a spot changes few tokens. It shows in their deviation, and hardly in their mean.
    """
    tokens = [(state if state.ndim == 3 else state.flatten(2).mT).float() for state in states]
    spreads = [x.std(1, correction=min(1, x.shape[1] - 1)) for x in tokens if settings.spreads]
    return [*spreads, *(x.mean(1) for x in tokens)]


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
