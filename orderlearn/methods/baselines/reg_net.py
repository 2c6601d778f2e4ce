"""Reg-Net (Kong et al. 2016): regress the rank directly, with a squared error."""

import numpy as np
from torch import Tensor
from torch.nn.functional import mse_loss

from orderlearn.methods.baselines.dex import Dex
from orderlearn.models.card import Card
from orderlearn.training.examples import Examples


class RegNet(Dex):
    """Its output runs from −1 at the lowest rank to 1 at the highest."""

    label = "Reg-Net"

    def __init__(self, card: Card) -> None:
        super().__init__(card, outputs=1)
        self.half_range = (len(card.ranks) - 1) / 2

    def loss(self, examples: Examples, batch: np.ndarray) -> Tensor:
        x = examples[batch]
        scores = self.head(self.extractor(x.augmented()))[:, 0]
        return mse_loss(scores, self.classes(x) / self.half_range - 1)

    def predict(self, features: Tensor) -> Tensor:
        return (self.head(features)[:, 0] + 1) * self.half_range
