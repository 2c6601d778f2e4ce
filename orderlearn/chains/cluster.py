"""Algorithm 1."""

from dataclasses import replace

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from orderlearn.chains.settings import ChainSettings
from orderlearn.comparator.network import OrderNetwork
from orderlearn.comparator.references import extract, in_use, select
from orderlearn.comparator.scores import Instances, affinity
from orderlearn.comparator.train import fine_tune
from orderlearn.core.progress import note
from orderlearn.order.ranks import nearest_rank
from orderlearn.order.regular_assign import membership_update, random_partition
from orderlearn.training.examples import Examples
from orderlearn.training.loop import minimise
from orderlearn.training.settings import Schedule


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
            refined = membership_refinement(network, instances, examples.chains, settings)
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


def membership_refinement(
    network: OrderNetwork, x: Instances, chains: np.ndarray, settings: ChainSettings
) -> np.ndarray:
    """Lines 10–12: the type classifier's verdicts, once it has learnt `chains`.

    It starts from nothing, and at the fine-tuning's pace would still be guessing.
    """
    if (classifier := network.type_classifier) is not None:
        targets = torch.as_tensor(chains, device=x.features.device)

        def loss_of(batch: np.ndarray) -> torch.Tensor:
            return cross_entropy(classifier(x.features[batch]), targets[batch])

        schedule = Schedule(epochs=1, min_steps=settings.type_steps, batch=256, lr=3e-3)
        minimise(loss_of, classifier, len(chains), schedule)
    return network.types(x.features).argmax(1)


def affinities(
    network: OrderNetwork, x: Instances, references: np.ndarray, chains: np.ndarray, count: int
) -> np.ndarray:
    """β_k(x) [N, K], where x lies in `chains` and `references` index it. An empty chain has −∞."""
    beta = np.full((len(x.labels), count), -np.inf)
    for chain in np.unique(chains[references]):
        beta[:, chain] = affinity(network, x, x.take(references[chains[references] == chain]))
    return beta
