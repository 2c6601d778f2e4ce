"""MV (Pan et al. 2018): DEX, with penalties on the distribution's mean and variance."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from orderlearn.methods.baselines.dex import Dex, expectation

MEAN_WEIGHT = 0.2
VARIANCE_WEIGHT = 0.05


def mean_variance_loss(logits: Tensor, classes: Tensor) -> Tensor:
    mean = expectation(logits)
    deviations = torch.arange(logits.shape[1]).to(logits) - mean[:, None]
    variance = (logits.softmax(1) * deviations.square()).sum(1)
    penalties = MEAN_WEIGHT * (mean - classes).square() / 2 + VARIANCE_WEIGHT * variance
    return cross_entropy(logits, classes) + penalties.mean()


class MeanVariance(Dex):
    label = "MV"
    criterion = staticmethod(mean_variance_loss)
