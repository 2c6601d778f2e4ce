"""GOL (Lee, Shin and Kim 2022): a space whose directions and distances follow the ranks.

Embeddings h [B, D] and rank points c [C, D] are unit vectors, and `classes` [B] index c.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, softplus

from orderlearn.methods.baselines.baseline import Baseline
from orderlearn.methods.baselines.neighbours import NeighbourCard, Neighbours, NeighbourSettings
from orderlearn.training.examples import Examples
from orderlearn.training.extractor import mlp

SHARPNESS = 20
GAMMA, TAU = 0.25, 1


def directions(points: Tensor) -> Tensor:
    """u(a, b) [N, N, D]: the unit vector from each point a to each point b."""
    return normalize(points - points[:, None], dim=-1)


def order_loss(h: Tensor, c: Tensor, classes: Tensor) -> Tensor:
    """The direction between two images should be that between their ranks, not the way back."""
    i, j, u = classes[:, None], classes[None, :], directions(c)
    sign = (j - i).sign()
    behind = (i - sign).clamp(0, len(c) - 1)
    at_end = behind == i  # no rank lies behind, so the step ahead is reversed
    backward = u[torch.where(at_end, i + sign, i), torch.where(at_end, i, behind)]
    losses = softplus(SHARPNESS * (directions(h) * (backward - u[i, j])).sum(-1))
    return losses[i != j].sum() / (i != j).sum().clamp_min(1)


def metric_loss(h: Tensor, c: Tensor, classes: Tensor) -> Tensor:
    """Each rank point should lie nearer to the image whose rank is nearer."""
    first, second = ((classes[:, None] <= classes) & ~torch.eye(len(h)).to(h).bool()).nonzero().T
    distances, k = torch.cdist(h, c), torch.arange(len(c), device=c.device)
    delta, i, j = distances[first] - distances[second], classes[first, None], classes[second, None]
    apart = (delta + GAMMA).relu() * (k <= i) + (GAMMA - delta).relu() * (k >= j)
    return torch.where(j - i > TAU, apart, (delta.abs() - GAMMA).relu()).sum(1).mean()


def centre_loss(h: Tensor, c: Tensor, classes: Tensor) -> Tensor:
    return (h - c[classes]).norm(dim=1).mean()


class GeometricOrder(Baseline):
    label, settings_type, card_type = "GOL", NeighbourSettings, NeighbourCard

    def __init__(self, card: NeighbourCard) -> None:
        super().__init__(card)
        self.head = mlp([self.extractor.width, *card.head.hidden])
        self.points = nn.Parameter(0.02 * torch.randn(len(card.ranks), card.head.hidden[-1]))
        self.neighbours = Neighbours(card.neighbours)

    @classmethod
    def own_fields(cls, examples: Examples, settings: NeighbourSettings) -> dict[str, Any]:
        # In a small set, many neighbours would pull every estimate to the mean.
        return {"neighbours": settings.neighbours or min(100, max(3, len(examples) // 50))}

    def loss(self, examples: Examples, batch: np.ndarray) -> Tensor:
        x = examples[batch]
        space = self._embed(self.extractor(x.augmented())), normalize(self.points), self.classes(x)
        return order_loss(*space) + metric_loss(*space) + centre_loss(*space)

    def finish(self, examples: Examples) -> None:
        features = self.extractor.extract(examples.inputs, examples.rows)
        self.neighbours.features = self._embed(features)
        self.neighbours.classes = self.classes(examples)

    def predict(self, features: Tensor) -> Tensor:
        return self.neighbours(self._embed(features))

    def _embed(self, features: Tensor) -> Tensor:
        return normalize(self.head(features))
