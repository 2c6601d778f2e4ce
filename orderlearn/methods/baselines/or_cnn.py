"""OR-CNN (Niu et al. 2016): for each rank k but the last, is the label above k?"""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from orderlearn.methods.baselines.dex import Dex
from orderlearn.models.card import Card


def ordinal_loss(logits: Tensor, classes: Tensor) -> Tensor:
    above = classes[:, None] > torch.arange(logits.shape[1], device=logits.device)
    return binary_cross_entropy_with_logits(logits, above.to(logits))


def ranks_passed(logits: Tensor) -> Tensor:
    return (logits > 0).sum(1)


class OrCnn(Dex):
    label = "OR-CNN"
    criterion = staticmethod(ordinal_loss)

    def __init__(self, card: Card) -> None:
        super().__init__(card, outputs=len(card.ranks) - 1)

    def predict(self, features: Tensor) -> Tensor:
        return ranks_passed(self.head(features))
