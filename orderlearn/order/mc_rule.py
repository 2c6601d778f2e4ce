"""The maximum consistency rule (Eq. 4–5) and two-step estimation (Appendix C).

`votes` [N, M, 3] holds, for N inputs and M references, the weight of each relation: one-hot in the
paper, or the comparator's probabilities. A comparison that was not made has no weight.
"""

import math
from typing import NamedTuple

import numpy as np

from orderlearn.order.ranks import nearest_rank
from orderlearn.order.relations import Order, Relation
from orderlearn.order.rule import Rule

ANCHORS = 7  # the paper's ages 15, 25, …, 75
WORTH = np.array([1, 0.5, 0])  # of each `Relation`, in wins


class Estimates(NamedTuple):
    ranks: np.ndarray
    doubt: np.ndarray  # the expected share of comparisons that contradict the estimate
    comparisons: np.ndarray
    at_edge: np.ndarray
    score: np.ndarray  # a continuous estimate, which orders the images of one rank too


def hard_votes(probabilities: np.ndarray) -> np.ndarray:
    return np.eye(len(Relation), dtype=np.float32)[probabilities.argmax(-1)]


def consistency(
    votes: np.ndarray, candidates: np.ndarray, references: np.ndarray, order: Order
) -> np.ndarray:
    """Eq. 4, summed over the references' labels [M], for each candidate θ′ [C]. Gives [N, C]."""
    implied = np.eye(len(Relation))[order.relation(candidates, references)]
    return votes.reshape(len(votes), -1) @ implied.reshape(len(candidates), -1).T


def maximum_consistency(scores: np.ndarray) -> np.ndarray:
    """Eq. 5: the best candidate's index. A tie gives the mean of the best, rounded half up."""
    best = scores >= scores.max(1, keepdims=True) - 1e-9
    return np.floor(best @ np.arange(scores.shape[1]) / best.sum(1) + 0.5).astype(int)


def two_step(
    votes: np.ndarray, candidates: np.ndarray, references: np.ndarray, order: Order
) -> np.ndarray:
    """Which comparisons [N, M] are made: with anchors, then around the rough estimate they give."""
    stride = math.ceil(len(candidates) / ANCHORS)
    classes = nearest_rank(references, candidates)
    # An anchor whose class has no reference moves to the nearest class that has.
    wanted = np.arange(0, len(candidates), stride)
    anchors = np.isin(classes, classes[np.abs(classes - wanted[:, None]).argmin(1)])
    scores = consistency(votes[:, anchors], candidates, references[anchors], order)
    return anchors | (np.abs(classes - maximum_consistency(scores)[:, None]) <= stride)


def mc_estimate(
    probabilities: np.ndarray,
    references: np.ndarray,
    ranks: np.ndarray,
    order: Order,
    rule: Rule,
    weights: np.ndarray | None = None,
) -> Estimates:
    """Estimate N ranks from comparisons [N, M, 3] with references that have the labels [M].

    `weights` [N, M] say how much each comparison counts. By default, all count alike.
    """
    # Beyond the references, all candidates are equally consistent, so they are left out.
    classes = nearest_rank(references, ranks)
    candidates = ranks[classes.min() : classes.max() + 1]
    votes = hard_votes(probabilities) if rule.votes == "hard" else probabilities
    weights = np.ones(votes.shape[:2]) if weights is None else weights
    if rule.two_step:
        weights = weights * two_step(votes * weights[..., None], candidates, references, order)
    scores = expected = consistency(
        probabilities * weights[..., None], candidates, references, order
    )
    if rule.votes == "hard":
        scores = consistency(votes * weights[..., None], candidates, references, order)
    best = maximum_consistency(scores)
    doubt = 1 - expected[np.arange(len(best)), best] / weights.sum(1)
    edge = at_edge(candidates[best], candidates[0], candidates[-1], order)
    score = borda_score(probabilities, weights, candidates, references, order)
    return Estimates(candidates[best], doubt, (weights > 0).sum(1), edge, score)


def borda_score(
    probabilities: np.ndarray,
    weights: np.ndarray,
    candidates: np.ndarray,
    references: np.ndarray,
    order: Order,
) -> np.ndarray:
    """The label at which an input would win as many comparisons as it does. A tie is half a win.

    The line between the candidates goes on beyond their ends, so that no two inputs need tie.
    """
    wins = (weights * (probabilities @ WORTH)).sum(1, keepdims=True)
    implied = weights @ WORTH[order.relation(candidates, references)].T
    passed = np.clip((wins - implied[:, :-1]) / (np.diff(implied) + 1e-9), 0, 1)
    fewest, most = implied[:, :1], implied[:, -1:]
    beyond = (wins - wins.clip(fewest, most)) / (most - fewest + 1e-9) * np.ptp(candidates)
    return candidates[0] + passed @ np.diff(candidates) + beyond[:, 0]


def at_edge(estimates: np.ndarray, lowest: float, highest: float, order: Order) -> np.ndarray:
    """An input beyond the references lands near their end, and seldom exactly on it."""
    return (order.relation(estimates, [lowest, highest]) == Relation.SIMILAR).any(1)
