"""OR-CNN (Niu et al. 2016): for each rank k but the last, is the label above k?"""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits


def outputs(ranks: int) -> int:
    return ranks - 1


def loss(logits: Tensor, classes: Tensor) -> Tensor:
    above = classes[:, None] > torch.arange(logits.shape[1], device=logits.device)
    return binary_cross_entropy_with_logits(logits, above.to(logits))


def predict(logits: Tensor) -> Tensor:
    return (logits > 0).sum(1)
