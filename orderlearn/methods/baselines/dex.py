"""DEX (Rothe et al. 2018): classify the rank, and predict its expectation."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from orderlearn.methods.baselines.baseline import Baseline
from orderlearn.models.card import Card
from orderlearn.training.examples import Examples
from orderlearn.training.extractor import mlp


def expectation(logits: Tensor) -> Tensor:
    """Return the expected class, m = Σ k·p_k."""
    return logits.softmax(1) @ torch.arange(logits.shape[1]).to(logits)


class Dex(Baseline):
    label = "DEX"
    criterion: Callable[[Tensor, Tensor], Tensor] = staticmethod(cross_entropy)

    def __init__(self, card: Card, outputs: int | None = None) -> None:
        super().__init__(card)
        self.head = mlp([self.extractor.width, *card.head.hidden, outputs or len(card.ranks)])

    def loss(self, examples: Examples, batch: np.ndarray) -> Tensor:
        x = examples[batch]
        return self.criterion(self.head(self.extractor(x.augmented())), self.classes(x))

    def predict(self, features: Tensor) -> Tensor:
        return expectation(self.head(features))
