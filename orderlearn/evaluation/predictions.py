"""A run's predictions: one row for each held-out image, seed and fold.

A row's `side` is validation or test. Cross-validated rows count as validation, unless the split has
a validation set of its own. Beside the split's columns, each row has:

- `seed`, `estimate`, `score`, the interval `low` and `high`, `doubt`, `comparisons` and `at_edge`
- `p_<grade>`: each grade's probability
- `median`: the guess to beat, which is the median training label
- `chain`: the image's likeliest chain, and `true_chain` where chains are supervised
- `with <chain>`: the estimate from each chain's references, where there are several (Table 4)
- `per_class <n>`: the estimate from n references per class (Table 9)
"""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
import pandas as pd

from orderlearn.data.images.status import Status
from orderlearn.evaluation.estimate import (
    estimate,
    evidence,
    predicted_chains,
    with_intervals,
    with_probabilities,
)
from orderlearn.evaluation.summary import people
from orderlearn.methods.order.card import OrderCard
from orderlearn.models.card import Card
from orderlearn.models.outcomes import CrossValidated, Outcomes
from orderlearn.models.trials import Trial
from orderlearn.order.conformal import FEWEST, conformal_radii
from orderlearn.order.grading import Grading, cross_fitted
from orderlearn.order.ranks import nearest_rank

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
    if variants and isinstance(card, OrderCard) and not (card.posterior or card.centres):
        found = found.assign(**_variants(card, outcomes, chains))
    # A published test image counts even if it cannot be read, so it gets the median label.
    guesses = [n for n in found if n.startswith(("estimate", "score", "with ", "per_class "))]
    unreadable = rows["status"] == Status.UNREADABLE
    found.loc[unreadable, guesses] = card.median
    found.loc[unreadable, "doubt"] = 1
    names = np.where(chains < 0, "", np.array(card.chains)[chains])
    found = with_intervals(card, found)
    return rows.join(found).assign(median=card.median, chain=names, true_chain=true_chains)


def predict_trial(
    card: C,
    trial: Trial,
    outcomes: Outcomes | None,
    crossed: CrossValidated | None,
    variants: bool = False,
    folds: Sequence[pd.DataFrame] = (),
) -> tuple[C, pd.DataFrame]:
    """Predict all that a trial can without having seen it, and calibrate the card on that.

    `folds` are the predictions of other models of its kind for its training images.
    """
    tables = [
        *folds,
        *([predict_rows(card, outcomes, trial.held_out, variants)] if outcomes else []),
    ]
    if crossed:
        rows = trial.training.set_index("row", drop=False).loc[crossed.rows]
        side = "train" if (trial.rows["side"] == "validation").any() else "validation"
        tables.append(predict_rows(card, crossed.outcomes, rows.assign(side=side)))
    # A fold whose training images lacked a grade gives it no probability.
    found = pd.concat(tables, ignore_index=True)
    return calibrate(card, found.fillna(dict.fromkeys(card.probability_columns, 0)))


def calibrate(card: C, predictions: pd.DataFrame) -> tuple[C, pd.DataFrame]:
    """Fit the intervals to the validation rows, and the grading too if the model has none yet."""
    held = (predictions["side"] == "validation").to_numpy()
    if held.sum() < FEWEST:  # Any cross-validated rows make up for them.
        held = (predictions["side"] != "test").to_numpy()
    if card.levels and not card.grading and held.sum() >= FEWEST:
        card, predictions = _with_grading(card, predictions, held)
    validation = predictions[held]
    labels, estimates, doubt = validation[["label", "estimate", "doubt"]].to_numpy().T
    radii = conformal_radii(labels, estimates, doubt, people(validation), np.array(card.ranks))
    card = card.with_changes(radii=radii)
    return card, with_intervals(card, predictions)


def _with_grading(card: C, predictions: pd.DataFrame, held: np.ndarray) -> tuple[C, pd.DataFrame]:
    found, validation = evidence(card, predictions), predictions[held]
    places = nearest_rank(validation["label"].to_numpy(), np.array(card.levels))
    grading = Grading.fit(found[held], places, people(validation), card.balanced)
    p = grading(found)
    p[held] = cross_fitted(found[held], places, people(validation), card.balanced)
    card = card.with_changes(grading=grading)
    return card, with_probabilities(card, predictions, p)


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
