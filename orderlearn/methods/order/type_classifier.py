"""Training the type classifier on its own, because fine-tuning is too short for it to converge."""

import copy

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from orderlearn.training.checkpoints import checkpoints_in
from orderlearn.training.loop import minimise
from orderlearn.training.settings import Schedule

ROUND, MOST_ROUNDS = Schedule(epochs=1, min_steps=30, batch=256, lr=3e-3), 10


def train_type_classifier(classifier: nn.Module, features: Tensor, chains: np.ndarray) -> None:
    """Train with early stopping, because memorised chains would say nothing of a new image."""
    targets, order = torch.as_tensor(chains, device=features.device), torch.randperm(len(chains))
    held_out, rest = (part.numpy() for part in order.tensor_split([len(order) // 10 + 1]))

    def loss_of(rows: np.ndarray) -> Tensor:
        return cross_entropy(classifier(features[rows]), targets[rows])

    least = np.inf
    for _ in range(MOST_ROUNDS):
        before = copy.deepcopy(classifier.state_dict())
        with checkpoints_in(None):
            minimise(lambda batch: loss_of(rest[batch]), classifier, len(rest), ROUND)
        if (loss := loss_of(held_out).item()) >= least:
            classifier.load_state_dict(before)
            break
        least = loss
