"""New references for a trained comparator, whose weights stay as they are (Appendix D.1)."""

import numpy as np
import torch

from orderlearn.methods.order.network import OrderNetwork, likeness
from orderlearn.methods.order.references import extract, select
from orderlearn.methods.order.scores import Instances
from orderlearn.methods.order.settings import AdaptSettings
from orderlearn.order.mc_rule import mc_estimate
from orderlearn.order.metrics import mae
from orderlearn.order.posterior import FORMS, WEIGHTS, rank_masses, read_off
from orderlearn.order.rule import Control, Posterior
from orderlearn.training.examples import Examples

MOST_REFERENCES = 2000  # of the posterior median


def adapt(
    network: OrderNetwork, examples: Examples, subjects: np.ndarray, settings: AdaptSettings
) -> None:
    """Replace the network's references with some of these examples, in a single chain."""
    card = network.card
    network.order.check(examples.labels)
    # A small set would leave each of several chains with too few ranks.
    network.name_chains(examples.chain_names)
    network.card = network.card.with_changes(
        trained_range=card.trained_range or (card.ranks[0], card.ranks[-1]),
        chains_by=None,
        posterior=None,
        **network.label_fields(examples.labels),
    )
    instances = extract(network, examples)
    if settings.posterior and card.rule.allows_posterior and len(set(subjects)) > 1:
        # The draw is random, because the prior comes from how common each rank is in it.
        drawn = torch.randperm(len(examples), generator=torch.Generator())[:MOST_REFERENCES].numpy()
        everything = settings.with_changes(keep=MOST_REFERENCES)
        chosen = select(network, examples[drawn], instances.take(drawn), everything)
        rule = _best_rule(network, subjects[drawn][chosen], settings.control)
        network.card = network.card.with_changes(posterior=rule)
    if network.card.posterior is None:
        _select_for_mc_rule(network, examples, instances, subjects, settings)


def _select_for_mc_rule(
    network: OrderNetwork,
    examples: Examples,
    instances: Instances,
    subjects: np.ndarray,
    settings: AdaptSettings,
) -> None:
    """Keep the references that best estimate the images of other subjects.

    On another kind of image, the less reliable references of a class can do more harm than good.
    The images beyond the trained range are never references, but they may help to judge them.
    """
    card, ranks = network.card, np.array(network.card.ranks)
    usable = card.can_order(examples.labels)
    if settings.literal:
        select(network, examples[usable], instances.take(usable), settings)
        return
    scored = np.arange(len(examples))[:: len(examples) // MOST_REFERENCES + 1]
    most = min(settings.keep, card.rule.per_class)
    options = []
    for judges in [usable] if usable.all() else [usable, np.ones_like(usable)]:
        chosen = select(network, examples[judges], instances.take(judges), settings, usable[judges])
        others = subjects[scored, None] != subjects[judges][chosen]
        values = network.compared(instances.features[scored]).values.astype(np.float32)
        table = network.card.reference_table()
        for count in sorted({1, min(2, most), most}, reverse=True):
            used = table.places < count
            votes, weights = values[:, used], others[:, used] + 1e-9
            found = mc_estimate(votes, table.labels[used], ranks, card.order, card.rule, weights)
            kept = np.flatnonzero(table.places < (settings.keep if count == most else count))
            references = [network.card.references[place] for place in kept]
            error = mae(examples.labels[scored], found.ranks)
            options.append((error, references, network.reference_features[kept]))
    _, references, network.reference_features = min(options, key=lambda option: option[0])
    network.card = network.card.with_changes(references=references)


def _best_rule(
    network: OrderNetwork, subjects: np.ndarray, control: Control | None
) -> Posterior | None:
    """Return the rule that best estimates each reference from those of other subjects.

    None stands for the MC rule, which a control may not fall back on.
    """
    card, references = network.card, network.card.reference_table()
    labels, ranks = references.labels, np.array(card.ranks)
    features, others = network.reference_features, subjects[:, None] != subjects
    values = network.compared(features).values.astype(np.float32) * others[..., None]
    cosines = np.where(others, likeness(features, features).cpu().numpy(), np.nan)
    used = references.in_use(card.rule.per_class, card.rule.total) & card.can_order(labels)

    errors: dict[Posterior | None, float] = {}
    if control is None:
        found = mc_estimate(values[:, used], labels[used], ranks, card.order, card.rule)
        errors[None] = mae(labels, found.ranks)
    for similar, alike in WEIGHTS[control]:
        weights = Posterior(similar=similar, alike=alike)
        masses = rank_masses(values, cosines, labels, ranks, weights)
        for form in FORMS[: 1 if control == "prior" else None]:
            rule = weights.with_changes(**form)
            errors[rule] = mae(labels, read_off(masses, labels, ranks, rule)[1])
    return min(errors, key=errors.__getitem__)
