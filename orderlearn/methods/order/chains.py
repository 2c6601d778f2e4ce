"""Algorithm 1."""

from dataclasses import replace

import numpy as np
import torch

from orderlearn.core.progress import note
from orderlearn.methods.order.chain_settings import ChainSettings
from orderlearn.methods.order.network import OrderNetwork
from orderlearn.methods.order.references import extract, in_use, select
from orderlearn.methods.order.scores import Instances, affinity
from orderlearn.methods.order.train import fine_tune
from orderlearn.methods.order.type_classifier import train_type_classifier
from orderlearn.order.ranks import nearest_rank
from orderlearn.order.regular_assign import membership_update, random_partition
from orderlearn.training.examples import Examples


def cluster_chains(
    network: OrderNetwork, examples: Examples, settings: ChainSettings
) -> np.ndarray:
    """Split a pretrained comparator's single chain into K. Returns each example's chain.

    With `random`, the first partition stays and all iterations run: a control that has the extra
    training and references, but no clustering.
    """
    network.name_chains(tuple(f"chain {k + 1}" for k in range(settings.chains)))
    classes = nearest_rank(examples.labels, np.array(network.card.ranks))
    random = np.random.default_rng(torch.initial_seed())
    examples = replace(examples, chains=random_partition(classes, settings.chains, random))
    instances = extract(network, examples)
    references = in_use(network, select(network, examples, instances, settings), settings)
    for iteration in range(1, settings.iterations + 1):
        before = examples
        if not settings.random:  # membership update
            beta = affinities(network, instances, references, before.chains, settings.chains)
            examples = replace(examples, chains=membership_update(beta, classes, settings.share))
        # Until they are selected anew, the references stay in the chains that they stand for.
        fine_tune(network, examples, before[references], settings)
        instances = extract(network, examples)
        if not settings.random:
            refined = membership_refinement(network, instances, examples.chains)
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


def membership_refinement(network: OrderNetwork, x: Instances, chains: np.ndarray) -> np.ndarray:
    """Lines 10–12: the type classifier's verdicts, once it has learnt `chains`."""
    if network.type_classifier is not None:
        train_type_classifier(network.type_classifier, x.features, chains)
    return network.types(x.features).argmax(1)


def affinities(
    network: OrderNetwork, x: Instances, references: np.ndarray, chains: np.ndarray, count: int
) -> np.ndarray:
    """β_k(x) [N, K], where x lies in `chains` and `references` index it. An empty chain has −∞."""
    beta = np.full((len(x.labels), count), -np.inf)
    for chain in np.unique(chains[references]):
        beta[:, chain] = affinity(network, x, x.take(references[chains[references] == chain]))
    return beta
