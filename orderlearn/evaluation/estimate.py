"""From a network's outcomes to estimates: choosing each image's chain, and applying the rule."""

import numpy as np
import pandas as pd
from threadpoolctl import ThreadpoolController

from orderlearn.methods.order.card import OrderCard
from orderlearn.models.card import Card
from orderlearn.models.outcomes import Outcomes
from orderlearn.order.conformal import conformal_interval
from orderlearn.order.mc_rule import Estimates, mc_estimate
from orderlearn.order.posterior import posterior_median
from orderlearn.order.ranks import nearest_rank

AT_ONCE = 512  # The comparisons of so many images fit in the processor's cache.


def predicted_chains(card: Card, outcomes: Outcomes) -> np.ndarray:
    """The type classifier's choice, among the chains that have references."""
    if not isinstance(card, OrderCard):
        return outcomes.types.argmax(1)
    usable = np.unique(card.reference_table().chains)
    return usable[outcomes.types[:, usable].argmax(1)]


# The products are small, and NumPy's idle threads would spin on the cores that torch needs next.
@ThreadpoolController().wrap(limits=1, user_api="blas")
def estimate(card: Card, outcomes: Outcomes, chains: np.ndarray) -> pd.DataFrame:
    """Each image's `estimate`, `doubt`, `comparisons` and `at_edge`, within its given chain."""
    if not isinstance(card, OrderCard):
        return _frame(_direct(card, outcomes, chains))
    references, ranks = card.reference_table(), np.array(card.ranks)
    used, parts = references.in_use(card.rule.per_class, card.rule.total), []
    for chain in np.unique(chains):
        rows, own = np.flatnonzero(chains == chain), used & (references.chains == chain)
        for part in np.array_split(rows, len(rows) // AT_ONCE + 1):
            if card.posterior and card.uses_posterior:
                evidence = outcomes.values[part], outcomes.likeness[part], references.labels
                parts.append(posterior_median(*evidence, ranks, card.order, card.posterior))
            else:
                p = outcomes.values[part].compress(own, 1).astype(float)
                parts.append(mc_estimate(p, references.labels[own], ranks, card.order, card.rule))
    places = np.argsort(np.argsort(chains, kind="stable"))
    return _frame(Estimates(*(np.concatenate(part)[places] for part in zip(*parts, strict=True))))


def with_intervals(card: Card, estimates: pd.DataFrame) -> pd.DataFrame:
    values, doubt = estimates["estimate"].to_numpy(), estimates["doubt"].to_numpy()
    low, high = conformal_interval(values, doubt, card.radii, np.array(card.ranks))
    return estimates.assign(low=low, high=high)


def _direct(card: Card, outcomes: Outcomes, chains: np.ndarray) -> Estimates:
    values = outcomes.values[np.arange(len(chains)), chains]
    # An image of a group that has no model gets the mean of all the models.
    values = np.where(chains < 0, outcomes.values.mean(1), values)
    # The MC rule gives whole ranks. Without rounding, an error of 5.2 would lower only others' CS.
    ranks = np.array(card.ranks)
    classes = nearest_rank(values, ranks)
    at_edge = np.isin(classes, [0, len(ranks) - 1])
    return Estimates(ranks[classes], np.ones(len(values)), np.zeros(len(values), int), at_edge)


def _frame(estimates: Estimates) -> pd.DataFrame:
    return pd.DataFrame(estimates._asdict()).rename(columns={"ranks": "estimate"})
