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

# The weights (similar, alike) that `adapt` chooses from, for each control.
WEIGHTS: dict[Control | None, list[tuple[int, int]]] = {
    None: [*product((1, 2, 4), (0, 4, 8, 16))],
    "neighbours": [(0, alike) for alike in (4, 8, 16, 32, 64)],
    "prior": [(0, 0)],
}
FORMS = [{"prior": prior, "mean": mean} for mean in (False, True) for prior in (1, 0.5, 0)]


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
    masses = rank_masses(probabilities, likeness, references, ranks, weights)
    p, found = read_off(masses, references, ranks, weights)
    doubt = (p * np.abs(ranks - found[:, None])).sum(1) / np.ptp(ranks)
    edge = at_edge(found, references.min(), references.max(), order)
    return Estimates(found, doubt, np.full(len(p), len(references)), edge, p @ ranks)


def rank_masses(
    probabilities: np.ndarray,
    likeness: np.ndarray,
    references: np.ndarray,
    ranks: np.ndarray,
    weights: Posterior,
) -> np.ndarray:
    """Return the summed weights [N, C] of each rank's references."""
    similar = np.log(probabilities[..., Relation.SIMILAR] + np.float32(1e-7))
    scores = weights.similar * similar + np.float32(weights.alike) * likeness
    scores[np.isnan(scores)] = -np.inf
    classes = np.eye(len(ranks), dtype=np.float32)[nearest_rank(references, ranks)]
    return np.exp(scores - scores.max(1, keepdims=True)) @ classes


def prior_factors(references: np.ndarray, ranks: np.ndarray, form: Posterior) -> np.ndarray:
    """Return what flattens the prior that the references' numbers give to the ranks."""
    counts = np.bincount(nearest_rank(references, ranks), minlength=len(ranks))
    return counts.clip(1).astype(np.float32) ** np.float32(form.prior - 1)


def read_off(
    masses: np.ndarray, references: np.ndarray, ranks: np.ndarray, form: Posterior
) -> tuple[np.ndarray, np.ndarray]:
    """Return the posterior [N, C], and the estimates."""
    p = masses * prior_factors(references, ranks, form)
    p /= p.sum(1, keepdims=True)
    places = nearest_rank(p @ ranks, ranks) if form.mean else (p.cumsum(1) >= 0.5).argmax(1)
    return p, ranks[places]
