"""Reference scoring and the MC rule, against concatenated pairs and one reference a call."""

from pathlib import Path
from statistics import median

import numpy as np
import torch
from torch import Tensor

from benchmarks.clock import timed
from orderlearn.evaluation.estimate import estimate
from orderlearn.methods.order.network import OrderNetwork
from orderlearn.methods.ridge.with_order import OrderAndRidge
from orderlearn.order.mc_rule import maximum_consistency

IMAGES, REPEATS = 3287, 25


def concatenated(network: OrderNetwork, x: Tensor, y: Tensor) -> Tensor:
    """The logits of each x with its own y, as Figure 2 draws it."""
    return network.comparator.rest(network.comparator.first(torch.cat([x, y], 1)).relu())


@torch.no_grad()
def compare(model: Path) -> dict[str, float]:
    network = OrderAndRidge.load(model).without_ridge()
    card, references = network.card, network.reference_features
    # The time does not depend on the values, so mixtures of references stand for test images.
    pairs = torch.randint(len(references), (2, IMAGES), generator=torch.Generator())
    x, ranks = references[pairs].mean(0), np.array(card.ranks)

    def ours() -> np.ndarray:
        return estimate(card, network.compared(x), np.zeros(len(x), int))["estimate"].to_numpy()

    def peer() -> np.ndarray:
        implied = torch.from_numpy(network.order.relation(card.reference_table().labels, ranks))
        consistency = x.new_zeros(len(x), len(ranks))
        for y, relations in zip(references, implied, strict=True):
            consistency += concatenated(network, x, y.expand_as(x)).softmax(1)[:, 2 - relations]
        return ranks[maximum_consistency(consistency.numpy())]

    same = float((ours() == peer()).mean())
    seconds = {
        work.__name__: median(timed(work)[0] for _ in range(REPEATS)) for work in (ours, peer)
    }
    return seconds | {"images": IMAGES, "references": len(references), "same_estimates": same}
