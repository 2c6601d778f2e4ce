"""Order learning with unsupervised chains (Algorithm 1).

As it is printed, the algorithm lets the chains drift into bands of ranks, and an image that is sent
to the wrong band cannot be estimated. Unless the settings say `literal`, the refinement therefore
keeps κ's quota, and every chain's affinity is measured over the same ranks.
"""

from dataclasses import replace

import numpy as np
import torch

from orderlearn.core.errors import UserError
from orderlearn.core.progress import note
from orderlearn.methods.order.chain_settings import ChainSettings
from orderlearn.methods.order.network import OrderNetwork
from orderlearn.methods.order.references import extract, in_use, select
from orderlearn.methods.order.scores import Instances, affinity, wins
from orderlearn.methods.order.train import fine_tune
from orderlearn.methods.order.type_classifier import train_type_classifier
from orderlearn.order.references import chain_weights
from orderlearn.order.regular_assign import membership_update, random_partition, sorted_partition
from orderlearn.training.examples import Examples


def cluster_chains(
    network: OrderNetwork, examples: Examples, settings: ChainSettings
) -> np.ndarray:
    """Split a pretrained comparator's single chain into K, and return each example's chain.

    With `random`, the first partition stays and all iterations run. That is a control, which has
    the extra training and references, but no clustering.
    """
    check_chain_count(settings.chains, examples)
    network.name_chains(tuple(f"chain {k + 1}" for k in range(settings.chains)))
    classes = network.card.classes(examples.labels)
    instances = extract(network, examples)
    examples = replace(examples, chains=first_partition(network, instances, settings))
    references = in_use(network, select(network, examples, instances, settings), settings)
    for iteration in range(1, settings.iterations + 1):
        before = examples
        if not settings.random:
            beta = affinities(network, instances, references, before.chains, settings.literal)
            examples = replace(examples, chains=membership_update(beta, classes, settings.share))
        # The references keep their previous chains until they are selected again.
        fine_tune(network, examples, before[references], settings)
        instances = extract(network, examples)
        if not settings.random:
            kappa = 0 if settings.literal else settings.share
            refined = membership_refinement(network, instances, examples.chains, kappa)
            examples = replace(examples, chains=refined)
        references = in_use(network, select(network, examples, instances, settings), settings)
        if not settings.random:
            moved = (examples.chains != before.chains).mean()
            sizes = np.bincount(examples.chains, minlength=settings.chains).tolist()
            note(
                f"Iteration {iteration}: {moved:.1%} of the images changed chain, to sizes {sizes}"
            )
            if moved <= settings.tolerance:
                break
    return examples.chains


def check_chain_count(count: int, examples: Examples) -> None:
    if 2 * count > len(examples):
        raise UserError(f"{count} chains need at least {2 * count} images, not {len(examples)}")


def first_partition(network: OrderNetwork, x: Instances, settings: ChainSettings) -> np.ndarray:
    """Line 1: sort each rank's images by the comparator's score, and cut them into K parts.

    From the paper's random start, the chains often swap their types part of the way up the ranks.
    """
    classes, random = network.card.classes(x.labels), np.random.default_rng(torch.initial_seed())
    if settings.random or settings.literal:
        return random_partition(classes, settings.chains, random)
    judges = x.take(random.permutation(len(classes))[: settings.sample])
    return sorted_partition(classes, settings.chains, wins(network, x, judges))


def membership_refinement(
    network: OrderNetwork, x: Instances, chains: np.ndarray, kappa: float
) -> np.ndarray:
    """Lines 10–12: train the type classifier on `chains`, and follow it as far as κ allows."""
    if network.type_classifier is not None:
        train_type_classifier(network.type_classifier, x.features, chains)
    scores = torch.from_numpy(network.types(x.features)).log_softmax(1).numpy()
    return membership_update(scores, network.card.classes(x.labels), kappa)


def affinities(
    network: OrderNetwork,
    x: Instances,
    references: np.ndarray,
    chains: np.ndarray,
    literal: bool = False,
) -> np.ndarray:
    """β_k(x) [N, K], where x lies in `chains` and `references` index it."""
    count, theirs = len(network.card.chains), x.take(references)
    if literal:
        weights = chains[references] == np.arange(count)[:, None]
    else:
        weights = chain_weights(network.card.classes(theirs.labels), chains[references], count)
    return np.where(weights.any(1), affinity(network, x, theirs, weights), -np.inf)
