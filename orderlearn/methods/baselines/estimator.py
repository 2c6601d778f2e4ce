"""What every baseline is: an extractor with a head that gives the rank itself."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from orderlearn.core.hardware import device
from orderlearn.models.card import Card
from orderlearn.order.ranks import nearest_rank
from orderlearn.training.examples import Examples
from orderlearn.training.extractor import Extractor


class Estimator(nn.Module):
    def __init__(self, card: Card) -> None:
        super().__init__()
        self.ranks = np.array(card.ranks)
        self.extractor = Extractor(card)

    def loss(self, examples: Examples, batch: np.ndarray) -> Tensor:
        raise NotImplementedError

    def finish(self, examples: Examples) -> None:
        """After training, keep whatever estimation needs of the training set."""

    def predict(self, features: Tensor) -> Tensor:
        """Estimates in units of classes, which need not be whole."""
        raise NotImplementedError

    def classes(self, examples: Examples) -> Tensor:
        return torch.as_tensor(nearest_rank(examples.labels, self.ranks), device=device())


class Neighbours(nn.Module):
    """The training images' features and classes."""

    features: Tensor
    classes: Tensor

    def __init__(self, count: int) -> None:
        super().__init__()
        self.count = count
        self.register_buffer("features", torch.zeros(0))
        self.register_buffer("classes", torch.zeros(0, dtype=torch.long))

    def forward(self, x: Tensor) -> Tensor:
        """The mean class of each input's nearest training images."""
        count = min(self.count, len(self.classes))
        distances = (torch.cdist(part, self.features) for part in x.split(256))
        nearest = torch.cat([part.topk(count, largest=False).indices for part in distances])
        return self.classes[nearest].float().mean(1)

    def _load_from_state_dict(self, state: dict[str, Tensor], prefix: str, *rest: Any) -> None:
        # Only the file knows how many images there were.
        for name, buffer in self.named_buffers():
            buffer.resize_(state.get(prefix + name, buffer).shape)
        super()._load_from_state_dict(state, prefix, *rest)
