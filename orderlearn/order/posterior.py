"""The posterior median: an estimate for images of another kind than the comparator learnt from.

On such images its errors follow the look of a photo. So each reference counts by how surely the
input is similar to it in rank, and by how much the two look alike.
"""

from itertools import product

import numpy as np

from orderlearn.order.mc_rule import Estimates, at_edge
from orderlearn.order.ranks import nearest_rank
from orderlearn.order.relations import Order, Relation
from orderlearn.order.rule import Control, Posterior

# The rules that `adapt` chooses from, for each control. None is the MC rule.
CHOICES: dict[Control | None, list[Posterior | None]] = {
    None: [None, *(Posterior(similar=a, alike=b) for a, b in product((1, 2, 4), (0, 4, 8, 16)))],
    "neighbours": [Posterior(similar=0, alike=b) for b in (4, 8, 16, 32, 64)],
    "prior": [Posterior(similar=0, alike=0)],
}


def posterior_median(
    probabilities: np.ndarray,
    likeness: np.ndarray,
    references: np.ndarray,
    ranks: np.ndarray,
    order: Order,
    weights: Posterior,
) -> Estimates:
    """From comparisons [N, M, 3] and cosines [N, M] with references labelled [M].

    Reference y weighs p(x ≈ y)^similar · exp(alike · likeness). A likeness of NaN leaves it out.
    """
    similar = np.log(probabilities[..., Relation.SIMILAR] + np.float32(1e-7))
    scores = weights.similar * similar + np.float32(weights.alike) * likeness
    scores[np.isnan(scores)] = -np.inf
    classes = np.eye(len(ranks), dtype=np.float32)[nearest_rank(references, ranks)]
    p = np.exp(scores - scores.max(1, keepdims=True)) @ classes
    p /= p.sum(1, keepdims=True)
    medians = ranks[(p.cumsum(1) >= 0.5).argmax(1)]
    doubt = (p * np.abs(ranks - medians[:, None])).sum(1) / np.ptp(ranks)
    edge = at_edge(medians, references.min(), references.max(), order)
    return Estimates(medians, doubt, np.full(len(p), len(references)), edge, p @ ranks)
