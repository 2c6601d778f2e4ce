"""A run's predictions: one row for each held-out image, seed and fold.

Beside the split's columns (`side` is validation or test), each row has:

- `seed`, `estimate`, `score`, the interval `low` and `high`, `doubt`, `comparisons` and `at_edge`
- `median`: the guess to beat, which is the median training label
- `chain`: the image's likeliest chain, and `true_chain` where chains are supervised
- `with <chain>`: the estimate from each chain's references, where there are several (Table 4)
- `per_class <n>`: the estimate from n references per class (Table 9)
"""

from typing import TypeVar

import numpy as np
import pandas as pd

from orderlearn.data.images.status import Status
from orderlearn.evaluation.estimate import estimate, predicted_chains, with_intervals
from orderlearn.evaluation.summary import people
from orderlearn.methods.order.card import OrderCard
from orderlearn.models.card import Card
from orderlearn.models.outcomes import Outcomes
from orderlearn.order.conformal import conformal_radii

C = TypeVar("C", bound=Card)


def predict_rows(
    card: Card, outcomes: Outcomes, rows: pd.DataFrame, variants: bool = False
) -> pd.DataFrame:
    rows = rows.reset_index(drop=True)
    true_chains = rows[card.chains_by] if card.chains_by else pd.Series("", rows.index)
    if card.chains_by and not isinstance(card, OrderCard):
        # A baseline has no type classifier. As in the paper, it is told each image's true chain.
        chains = pd.Index(card.chains).get_indexer(true_chains)
    else:
        chains = predicted_chains(card, outcomes)
    found = estimate(card, outcomes, chains)
    if variants and isinstance(card, OrderCard) and not card.posterior:
        found = found.assign(**_variants(card, outcomes, chains))
    # A published test image counts even if it cannot be read, so it gets the median label.
    guesses = [n for n in found if n.startswith(("estimate", "score", "with ", "per_class "))]
    unreadable = rows["status"] == Status.UNREADABLE
    found.loc[unreadable, guesses] = card.median
    found.loc[unreadable, "doubt"] = 1
    names = np.where(chains < 0, "", np.array(card.chains)[chains])
    found = with_intervals(card, found)
    return rows.join(found).assign(median=card.median, chain=names, true_chain=true_chains)


def calibrate(card: C, predictions: pd.DataFrame) -> tuple[C, pd.DataFrame]:
    """Fit the intervals to the validation rows."""
    validation = predictions[predictions["side"] == "validation"]
    labels, estimates, doubt = validation[["label", "estimate", "doubt"]].to_numpy().T
    radii = conformal_radii(labels, estimates, doubt, people(validation), np.array(card.ranks))
    card = card.with_changes(radii=radii)
    return card, with_intervals(card, predictions)


def _variants(card: OrderCard, outcomes: Outcomes, chains: np.ndarray) -> dict[str, pd.Series]:
    def with_rule(chains: np.ndarray, **changes: object) -> pd.Series:
        changed = card.model_copy(update={"rule": card.rule.with_changes(**changes)})
        return estimate(changed, outcomes, chains)["estimate"]

    references, variants = card.reference_table(), {}
    for chain in np.unique(references.chains) if len(card.chains) > 1 else ():
        variants[f"with {card.chains[chain]}"] = with_rule(np.full(len(chains), chain), mix=False)
    for count in range(1, references.places.max() + 2):
        variants[f"per_class {count}"] = with_rule(chains, per_class=count)
    return variants
