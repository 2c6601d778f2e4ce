"""What a model of order learning stores beside its weights."""

import numpy as np

from orderlearn.models.card import Card
from orderlearn.order.references import References
from orderlearn.order.relations import Order
from orderlearn.order.rule import Posterior, Rule


class OrderCard(Card):
    order: Order
    rule: Rule = Rule()
    posterior: Posterior | None = None  # `adapt` sets it if it beats the MC rule
    # `adapt` replaces the ranks, and keeps here the lowest and highest that were trained on.
    trained_range: tuple[float, float] | None = None
    # Each reference's digest, label, chain and place. Formats 1 and 2 have file names for digests.
    references: tuple[tuple[str, float, int, int], ...] = ()

    @property
    def uses_posterior(self) -> bool:
        return bool(self.posterior) and self.rule.allows_posterior

    def reference_table(self) -> References:
        return References(*(np.array(column) for column in zip(*self.references, strict=True)))
