"""Training the comparator: first with R = T, then with selected references (section 3.3)."""

import numpy as np
import torch
from torch import Tensor

from orderlearn.core.hardware import device
from orderlearn.methods.order.network import INCOMPARABLE, OrderNetwork
from orderlearn.methods.order.settings import FineTuning, PretrainSettings
from orderlearn.order.relations import Order
from orderlearn.training.examples import Examples
from orderlearn.training.loop import minimise


def pretrain(examples: Examples, settings: PretrainSettings) -> OrderNetwork:
    network = untrained(examples, settings)

    def loss_of(batch: np.ndarray) -> Tensor:
        return all_pairs_loss(network, examples[batch], settings.literal)

    minimise(loss_of, network, len(examples), settings)
    return network


def untrained(examples: Examples, settings: PretrainSettings) -> OrderNetwork:
    card = OrderNetwork.new_card(examples, settings, order=settings.fitted_to(examples.labels))
    network = OrderNetwork(card).to(device())
    network.extractor.standardise_on(examples.inputs, examples.rows)
    return network


def all_pairs_loss(network: OrderNetwork, x: Examples, literal: bool = False) -> Tensor:
    """Compare every image of a batch with all the others, which gives B² pairs for B images."""
    features = network.extractor(x.augmented())
    relations = comparable_relations(x, x, network.order, literal)
    return network.loss(features, features, relations, x.chains, literal)


def fine_tune(
    network: OrderNetwork, examples: Examples, references: Examples, settings: FineTuning
) -> None:
    """Train on each batch against an equally large random sample of the references."""

    def loss_of(batch: np.ndarray) -> Tensor:
        x, y = examples[batch], references[torch.randperm(len(references))[: len(batch)].numpy()]
        both = np.concatenate([x.rows, y.rows])
        features = network.extractor(examples.inputs.batch(both, augmented=True))
        relations = comparable_relations(x, y, network.order, settings.literal)
        ours, theirs = features.split([len(x), len(y)])
        return network.loss(ours, theirs, relations, x.chains, settings.literal)

    minimise(loss_of, network, len(examples), settings)


def comparable_relations(x: Examples, y: Examples, order: Order, same_chain: bool) -> np.ndarray:
    """Return the true relations [N, M] of the pairs of two different images.

    The paper compares only within a chain. With K chains, that leaves a Kth of a batch's pairs.
    """
    comparable = x.rows[:, None] != y.rows
    if same_chain:
        comparable &= x.chains[:, None] == y.chains
    return np.where(comparable, order.relation(x.labels, y.labels), INCOMPARABLE)
