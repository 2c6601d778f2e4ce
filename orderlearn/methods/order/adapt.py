"""New references for a trained comparator, whose weights stay as they are (Appendix D.1)."""

import numpy as np
import torch

from orderlearn.methods.order.network import OrderNetwork, likeness
from orderlearn.methods.order.references import extract, select
from orderlearn.methods.order.settings import AdaptSettings
from orderlearn.order.mc_rule import mc_estimate
from orderlearn.order.metrics import mae
from orderlearn.order.posterior import CHOICES, posterior_median
from orderlearn.order.ranks import ranks_of
from orderlearn.order.rule import Posterior
from orderlearn.training.examples import Examples

MOST_REFERENCES = 2000  # of the posterior median


def adapt(
    network: OrderNetwork, examples: Examples, subjects: np.ndarray, settings: AdaptSettings
) -> None:
    network.order.check(examples.labels)
    # One chain: a small set would leave each of several with too few ranks.
    network.name_chains(examples.chain_names)
    ranks, median = tuple(ranks_of(examples.labels)), float(np.median(examples.labels))
    network.card = network.card.with_changes(
        ranks=ranks, median=median, chains_by=None, radii=(), posterior=None
    )
    instances = extract(network, examples)
    if settings.posterior and network.card.rule.allows_posterior and len(set(subjects)) > 1:
        # A random draw, not the most reliable: how common each rank is makes the prior.
        drawn = torch.randperm(len(examples), generator=torch.Generator())[:MOST_REFERENCES].numpy()
        everything = settings.model_copy(update={"keep": MOST_REFERENCES})
        chosen = select(network, examples[drawn], instances.take(drawn), everything)
        network.card = network.card.with_changes(
            posterior=_best_rule(network, subjects[drawn][chosen])
        )
    if network.card.posterior is None:
        select(network, examples, instances, settings)


def _best_rule(network: OrderNetwork, subjects: np.ndarray) -> Posterior | None:
    """What best estimates each reference from those of other subjects. None is the MC rule."""
    card, references = network.card, network.card.reference_table()
    labels, ranks = references.labels, np.array(card.ranks)
    features, others = network.reference_features, subjects[:, None] != subjects
    values = network.compared(features).values.astype(np.float32) * others[..., None]
    cosines = np.where(others, likeness(features, features).cpu().numpy(), np.nan)
    used = references.in_use(card.rule.per_class, card.rule.total)
    found = [mc_estimate(values[:, used], labels[used], ranks, network.order, card.rule)]
    found += [posterior_median(values, cosines, labels, ranks, network.order, c) for c in CHOICES]
    return [None, *CHOICES][np.argmin([mae(labels, estimates.ranks) for estimates in found])]
