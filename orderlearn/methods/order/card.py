"""What a model of order learning stores beside its weights."""

import numpy as np

from orderlearn.models.card import Card
from orderlearn.order.references import References
from orderlearn.order.relations import Order
from orderlearn.order.rule import Posterior, Rule


class OrderCard(Card):
    order: Order
    rule: Rule = Rule()
    share: float = 0  # of the comparator in the estimate, if there is a ridge
    posterior: Posterior | None = None  # `adapt` sets it if it beats the MC rule
    # `adapt` replaces the ranks, and keeps here the lowest and highest that were trained on.
    trained_range: tuple[float, float] | None = None
    # Each reference's digest, label, chain and place. Formats 1 and 2 have file names for digests.
    references: tuple[tuple[str, float, int, int], ...] = ()

    @property
    def uses_posterior(self) -> bool:
        return bool(self.posterior) and self.rule.allows_posterior

    def can_order(self, labels: np.ndarray) -> np.ndarray:
        """Return which labels the MC rule may have references of: those in the trained range.

        The comparator cannot order ranks that it never saw, and their votes would spoil every
        estimate. If fewer than two ranks are in the range, there is no choice but to take all.
        """
        lowest, highest = self.trained_range or (-np.inf, np.inf)
        within = (lowest <= labels) & (labels <= highest)
        return within if len(np.unique(labels[within])) > 1 else np.ones_like(within)

    def reference_table(self) -> References:
        return References(*(np.array(column) for column in zip(*self.references, strict=True)))
