"""The nearest-neighbour estimate that MWR starts from and GOL ends with."""

from typing import Any

import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from orderlearn.models.card import Card
from orderlearn.training.settings import Training


class NeighbourSettings(Training):
    neighbours: PositiveInt | None = None


class NeighbourCard(Card):
    neighbours: PositiveInt


class Neighbours(nn.Module):
    """Holds the training images' features and classes."""

    features: Tensor
    classes: Tensor

    def __init__(self, count: int) -> None:
        super().__init__()
        self.count = count
        self.register_buffer("features", torch.zeros(0))
        self.register_buffer("classes", torch.zeros(0, dtype=torch.long))
        self.register_load_state_dict_pre_hook(_resize_buffers)

    def forward(self, x: Tensor) -> Tensor:
        """Return the mean class of each input's nearest training images."""
        count = min(self.count, len(self.classes))
        distances = (torch.cdist(part, self.features) for part in x.split(256))
        nearest = torch.cat([part.topk(count, largest=False).indices for part in distances])
        return self.classes[nearest].float().mean(1)


def _resize_buffers(module: nn.Module, state: dict[str, Tensor], prefix: str, *_: Any) -> None:
    """The card does not say how many training images there were, so the saved weights decide."""
    for name, buffer in module.named_buffers():
        buffer.resize_(state.get(prefix + name, buffer).shape)
