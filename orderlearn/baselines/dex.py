"""DEX (Rothe et al. 2018): classify the rank, and predict its expectation."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy


def outputs(ranks: int) -> int:
    return ranks


def loss(logits: Tensor, classes: Tensor) -> Tensor:
    return cross_entropy(logits, classes)


def predict(logits: Tensor) -> Tensor:
    """m = Σ k·p_k."""
    return logits.softmax(1) @ torch.arange(logits.shape[1]).to(logits)
