"""Reference selection (section 3.3.1)."""

import numpy as np
import torch

from orderlearn.methods.order.network import OrderNetwork
from orderlearn.methods.order.scores import Instances, reliability
from orderlearn.methods.order.settings import FineTuning, ReferenceSettings, Selection
from orderlearn.methods.order.train import fine_tune
from orderlearn.order.references import most_reliable
from orderlearn.training.examples import Examples


def select_references(
    network: OrderNetwork, examples: Examples, settings: ReferenceSettings
) -> None:
    """Select references and fine-tune on them in turn, until the selection stands."""
    chosen = select(network, examples, extract(network, examples), settings)
    for _ in range(settings.rounds):
        before = in_use(network, chosen, settings)
        fine_tune(network, examples, examples[before], settings)
        chosen = select(network, examples, extract(network, examples), settings)
        if set(before) == set(in_use(network, chosen, settings)):
            break


def extract(network: OrderNetwork, examples: Examples) -> Instances:
    return Instances(network.extractor.extract(examples.inputs, examples.rows), examples.labels)


def select(
    network: OrderNetwork,
    examples: Examples,
    instances: Instances,
    settings: Selection,
    eligible: np.ndarray | None = None,
) -> np.ndarray:
    """Give the network the most reliable images of each class and chain. Returns their indices.

    All the examples judge the candidates, but only the `eligible` ones can be chosen.
    """
    classes = network.card.classes(examples.labels)
    chosen, references = [], []
    for chain in np.unique(examples.chains):
        members = np.flatnonzero(examples.chains == chain)
        # The same sample scores the candidates in every round, so that the selection converges.
        judges = members[torch.randperm(len(members), generator=torch.Generator()).numpy()]
        judges = judges[: settings.sample]
        members = members if eligible is None else members[eligible[members]]
        alpha = reliability(network, instances.take(judges), instances.take(members))
        best, places = most_reliable(alpha, classes[members], settings.keep)
        for index, place in zip(members[best], places, strict=True):
            chosen.append(index)
            references.append((examples.images[index], examples.labels[index], chain, place))
    network.card = network.card.with_changes(references=references)
    network.reference_features = instances.features[chosen]
    return np.array(chosen)


def in_use(network: OrderNetwork, chosen: np.ndarray, settings: FineTuning) -> np.ndarray:
    """Return the references for fine-tuning. More are stored, so that Table 9 needs no training."""
    return chosen[network.card.reference_table().in_use(settings.per_class, settings.total)]
