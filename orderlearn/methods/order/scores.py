"""Reliability α (Eq. 7) and affinity β (Eq. 9).

α sums the comparator's log-likelihood over the inputs, and β averages it over a chain's references.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from orderlearn.methods.order.network import OrderNetwork
from orderlearn.order.relations import Relation

MOST_CANDIDATES = 20_000  # The pairs of more at once would not fit in the processor's cache.


class Instances(NamedTuple):
    features: Tensor
    labels: np.ndarray

    def take(self, which: np.ndarray | slice) -> "Instances":
        return Instances(self.features[which], self.labels[which])


def reliability(network: OrderNetwork, x: Instances, candidates: Instances) -> np.ndarray:
    """α(y) = Σ_x Σ_j q_j log p_j, for each candidate y."""
    alpha = x.features.new_zeros(len(candidates.labels))
    for start in range(0, len(alpha), MOST_CANDIDATES):
        some = slice(start, start + MOST_CANDIDATES)
        for part in _log_likelihoods(network, x, candidates.take(some)):
            alpha[some] += part.sum(0)
    return alpha.cpu().numpy()


def affinity(
    network: OrderNetwork, x: Instances, references: Instances, weights: np.ndarray
) -> np.ndarray:
    """β_k(x) [N, K], as a mean over the references with each chain's `weights` [K, M]."""
    shares = torch.from_numpy(weights / np.maximum(weights.sum(1, keepdims=True), 1))
    parts = _log_likelihoods(network, x, references)
    return torch.cat([part @ shares.T.to(part) for part in parts]).cpu().numpy()


def wins(network: OrderNetwork, x: Instances, y: Instances) -> np.ndarray:
    """For each x, count the y that it is expected to exceed, less those that exceed it."""
    parts = network.comparator.log_probabilities(x.features, y.features)
    counts = torch.cat([log_p.exp().sum(2) for _, log_p in parts]).cpu().numpy()
    return counts[:, Relation.GREATER] - counts[:, Relation.SMALLER]


def _log_likelihoods(network: OrderNetwork, x: Instances, y: Instances) -> Iterator[Tensor]:
    """Σ_j q_j log p_j [n, M], for slices of x."""
    for part, log_p in network.comparator.log_probabilities(x.features, y.features):
        relations = torch.from_numpy(network.order.relation(x.labels[part], y.labels))
        yield log_p.gather(1, relations.to(log_p.device)[:, None])[:, 0]
