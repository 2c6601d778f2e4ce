"""MV (Pan et al. 2018): DEX, with penalties on the distribution's mean and variance."""

import torch
from torch import Tensor

from orderlearn.baselines import dex

MEAN_WEIGHT = 0.2
VARIANCE_WEIGHT = 0.05

outputs = dex.outputs
predict = dex.predict


def loss(logits: Tensor, classes: Tensor) -> Tensor:
    mean = predict(logits)
    deviations = torch.arange(logits.shape[1]).to(logits) - mean[:, None]
    variance = (logits.softmax(1) * deviations.square()).sum(1)
    penalties = MEAN_WEIGHT * (mean - classes).square() / 2 + VARIANCE_WEIGHT * variance
    return dex.loss(logits, classes) + penalties.mean()
