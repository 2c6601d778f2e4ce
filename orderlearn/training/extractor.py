"""The feature extractor (Figure 2), on which every method puts its head."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from orderlearn.core.hardware import autocast, device
from orderlearn.core.processes import process_count
from orderlearn.core.progress import progress
from orderlearn.encoders.registry import create_encoder
from orderlearn.models.card import Card
from orderlearn.training.inputs import Inputs
from orderlearn.training.parallel import encoded_by_all


class Extractor(nn.Module):
    """Standardised cached features, or a trained encoder's; then dropout and one layer."""

    mean: Tensor
    std: Tensor

    def __init__(self, card: Card) -> None:
        super().__init__()
        settings = card.preprocessing.encoder
        self.encoder = create_encoder(settings) if settings.trained else None
        features = self.encoder.width if self.encoder else card.features
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("std", torch.ones(features))
        self.dropout = card.head.dropout
        self.width = card.head.width or features
        self.layer = (
            nn.Sequential(nn.Linear(features, self.width), nn.GELU())
            if card.head.width
            else nn.Identity()
        )

    def standardise_on(self, inputs: Inputs, rows: np.ndarray) -> None:
        """A trained encoder's features move, so they are left as they come."""
        if self.encoder is None:
            self.mean, self.std = mean_and_std(inputs.batch(rows[:: len(rows) // 8192 + 1]))

    def forward(self, x: Tensor) -> Tensor:
        return self.reduce(self.encode(x))

    def encode(self, x: Tensor) -> Tensor:
        """Pixels go through the encoder. Features, which have been through it, stay as they are."""
        if self.encoder is None or x.ndim == 2:
            return x
        with autocast():
            return encoded_by_all(self.encoder, x)

    def reduce(self, x: Tensor) -> Tensor:
        x = (x - self.mean) / self.std
        if self.training and self.dropout:
            # Several times faster on a CPU than torch's own dropout.
            x = x * torch.rand_like(x).ge_(self.dropout).div_(1 - self.dropout)
        with autocast(self.training):  # on cached features, this layer is most of a step
            return self.layer(x).float()

    def extract(self, inputs: Inputs, rows: np.ndarray) -> Tensor:
        return in_batches(self.eval(), inputs, rows, self.width)

    def encoded(self, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
        return in_batches(self.eval().encode, inputs, rows, len(self.mean)).cpu().numpy()


@torch.no_grad()
def in_batches(
    network: Callable[[Tensor], Tensor], inputs: Inputs, rows: np.ndarray, width: int
) -> Tensor:
    """The features [N, width] of whole images, as at test time."""
    size = 64 * process_count() if inputs.are_pixels else 1024
    features = torch.empty(len(rows), width, device=device())
    for start in progress(range(0, len(rows), size), "Extracting features"):
        part = rows[start : start + size]
        padded = np.resize(part, max(len(part), process_count()))  # no process may go empty
        features[start : start + size] = network(inputs.batch(padded))[: len(part)]
    return features


def mean_and_std(features: Tensor) -> tuple[Tensor, Tensor]:
    """A feature that hardly varies here must not swamp the rest later."""
    std = features.std(0, correction=0)
    return features.mean(0), std.clamp_min(0.05 * std.mean() + 1e-8)


def mlp(widths: Sequence[int]) -> nn.Sequential:
    """Fully connected layers, with ReLU between them."""
    layers = [layer for a, b in pairwise(widths) for layer in (nn.Linear(a, b), nn.ReLU())]
    return nn.Sequential(*layers[:-1])
