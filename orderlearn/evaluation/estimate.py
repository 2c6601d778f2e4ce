"""From a network's outcomes to estimates: choosing each image's chain, and applying the rule."""

import numpy as np
import pandas as pd
from threadpoolctl import ThreadpoolController

from orderlearn.methods.order.card import OrderCard
from orderlearn.models.card import Card
from orderlearn.models.outcomes import Outcomes
from orderlearn.order.conformal import conformal_interval
from orderlearn.order.grading import median_grade, softmax, steps
from orderlearn.order.mc_rule import Estimates, at_edge, mc_estimate
from orderlearn.order.posterior import posterior_median
from orderlearn.order.ranks import nearest_rank, place_of
from orderlearn.order.references import chain_weights

AT_ONCE = 512  # The comparisons of so many images fit in the processor's cache.


def predicted_chains(card: Card, outcomes: Outcomes) -> np.ndarray:
    """Return the type classifier's choice, among the chains that have references."""
    if not isinstance(card, OrderCard):
        return outcomes.types.argmax(1)
    usable = np.unique(card.reference_table().chains)
    return usable[outcomes.types[:, usable].argmax(1)]


# The products are small, and NumPy's idle threads would spin on the cores that torch needs next.
@ThreadpoolController().wrap(limits=1, user_api="blas")
def estimate(card: Card, outcomes: Outcomes, chains: np.ndarray) -> pd.DataFrame:
    """Return each image's `estimate`, `doubt`, `comparisons`, `at_edge` and `score`.

    An image is estimated within its entry of `chains`, unless the rule mixes the chains.
    """
    if len(outcomes.scores):
        found = _frame(_direct(card, outcomes._replace(values=outcomes.scores[:, None]), chains))
        return with_probabilities(card, found, outcomes.probabilities) if card.levels else found
    found = _frame((_by_rule if isinstance(card, OrderCard) else _direct)(card, outcomes, chains))
    if card.grading:
        return with_probabilities(card, found, card.grading(evidence(card, found)))
    return found


def evidence(card: Card, estimates: pd.DataFrame) -> np.ndarray:
    """Return what a grading takes of a model that has no ridge."""
    return steps(place_of(estimates["score"].to_numpy(), card.levels), len(card.levels))


def with_probabilities(card: Card, estimates: pd.DataFrame, p: np.ndarray) -> pd.DataFrame:
    """Add a column for each grade. With a ridge or `balanced`, their median is the estimate."""
    estimates = estimates.assign(**dict(zip(card.probability_columns, p.T, strict=True)))
    if not (card.centres or card.balanced):
        return estimates
    places, doubt = median_grade(p)
    values, at_end = np.array(card.levels)[places], np.isin(places, [0, len(card.levels) - 1])
    return estimates.assign(estimate=values, doubt=doubt, at_edge=at_end)


def _by_rule(card: Card, outcomes: Outcomes, chains: np.ndarray) -> Estimates:
    assert isinstance(card, OrderCard)
    groups = np.zeros_like(chains) if card.rule.mix else chains
    parts = []
    for group in np.unique(groups):
        rows = np.flatnonzero(groups == group)
        for part in np.array_split(rows, len(rows) // AT_ONCE + 1):
            parts.append(_by_comparisons(card, outcomes, part, group))
    places = np.argsort(np.argsort(groups, kind="stable"))
    return Estimates(*(np.concatenate(part)[places] for part in zip(*parts, strict=True)))


def _by_comparisons(card: OrderCard, outcomes: Outcomes, rows: np.ndarray, chain: int) -> Estimates:
    references, ranks, values = card.reference_table(), np.array(card.ranks), outcomes.values[rows]
    if card.posterior and card.uses_posterior:
        evidence = values, outcomes.likeness[rows], references.labels
        return posterior_median(*evidence, ranks, card.order, card.posterior)
    used, weights = references.in_use(card.rule.per_class, card.rule.total), None
    used &= card.can_order(references.labels)
    if card.rule.mix and len(card.chains) > 1:
        classes = nearest_rank(references.labels[used], ranks)
        by_chain = chain_weights(classes, references.chains[used], len(card.chains))
        weights = softmax(outcomes.types[rows]) @ by_chain
    else:
        used &= references.chains == chain
    p = values.compress(used, 1).astype(float)
    return mc_estimate(p, references.labels[used], ranks, card.order, card.rule, weights)


def with_intervals(card: Card, estimates: pd.DataFrame) -> pd.DataFrame:
    values, doubt = estimates["estimate"].to_numpy(), estimates["doubt"].to_numpy()
    low, high = conformal_interval(values, doubt, card.radii, np.array(card.ranks))
    return estimates.assign(low=low, high=high)


def _direct(card: Card, outcomes: Outcomes, chains: np.ndarray) -> Estimates:
    values = outcomes.values[np.arange(len(chains)), chains]
    # An image of a group that has no model gets the mean of all the models.
    values = np.where(chains < 0, outcomes.values.mean(1), values)
    # Round to a rank, as the MC rule does. Otherwise an error of 5.2 would count against a
    # baseline's CS, but not against order learning's.
    ranks = np.array(card.ranks)
    classes = nearest_rank(values, ranks)
    edge = np.isin(classes, [0, len(ranks) - 1])
    if isinstance(card, OrderCard):
        edge = at_edge(ranks[classes], ranks[0], ranks[-1], card.order)
    doubt = outcomes.doubt if len(outcomes.doubt) else np.ones(len(values))
    return Estimates(ranks[classes], doubt, np.zeros(len(values), int), edge, values)


def _frame(estimates: Estimates) -> pd.DataFrame:
    return pd.DataFrame(estimates._asdict()).rename(columns={"ranks": "estimate"})
