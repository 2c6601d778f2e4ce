"""From a network's outcomes to estimates: choosing each image's chain, and applying the rule."""

import numpy as np
import pandas as pd
from scipy.special import softmax
from threadpoolctl import ThreadpoolController

from orderlearn.methods.order.card import OrderCard
from orderlearn.models.card import Card
from orderlearn.models.outcomes import Outcomes
from orderlearn.order.conformal import conformal_interval
from orderlearn.order.mc_rule import Estimates, mc_estimate
from orderlearn.order.posterior import posterior_median
from orderlearn.order.ranks import nearest_rank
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
    if not isinstance(card, OrderCard):
        return _frame(_direct(card, outcomes, chains))
    groups = np.zeros_like(chains) if card.rule.mix else chains
    parts = []
    for group in np.unique(groups):
        rows = np.flatnonzero(groups == group)
        for part in np.array_split(rows, len(rows) // AT_ONCE + 1):
            parts.append(_by_comparisons(card, outcomes, part, group))
    places = np.argsort(np.argsort(groups, kind="stable"))
    return _frame(Estimates(*(np.concatenate(part)[places] for part in zip(*parts, strict=True))))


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
        weights = softmax(outcomes.types[rows], 1) @ by_chain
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
    at_edge = np.isin(classes, [0, len(ranks) - 1])
    doubt = outcomes.doubt if len(outcomes.doubt) else np.ones(len(values))
    return Estimates(ranks[classes], doubt, np.zeros(len(values), int), at_edge, values)


def _frame(estimates: Estimates) -> pd.DataFrame:
    return pd.DataFrame(estimates._asdict()).rename(columns={"ranks": "estimate"})
