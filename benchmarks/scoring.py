"""Reference scoring and the MC rule, against concatenated pairs and one reference a call."""

from pathlib import Path
from statistics import median

import numpy as np
import torch

from benchmarks.clock import timed
from orderlearn.comparator.network import OrderNetwork
from orderlearn.evaluation.estimate import estimate

IMAGES, REPEATS = 3287, 9


@torch.no_grad()
def compare(model: Path) -> dict[str, float]:
    network = OrderNetwork.load(model)
    card, comparator, references = network.card, network.comparator, network.reference_features
    # The time does not depend on the values, so mixtures of references stand for test images.
    pairs = torch.randint(len(references), (2, IMAGES), generator=torch.Generator())
    x, ranks = references[pairs].mean(0), np.array(card.ranks)

    def ours() -> np.ndarray:
        return estimate(card, network.compared(x), np.zeros(len(x), int))["estimate"].to_numpy()

    def peer() -> np.ndarray:
        implied = torch.from_numpy(network.order.relation(card.reference_table().labels, ranks))
        consistency = x.new_zeros(len(x), len(ranks))
        for y, relations in zip(references, implied, strict=True):
            logits = comparator.rest(comparator.first(torch.cat([x, y.expand_as(x)], 1)).relu())
            consistency += logits.softmax(1)[:, 2 - relations]
        return ranks[consistency.argmax(1).cpu().numpy()]

    same = float((ours() == peer()).mean())
    seconds = {
        work.__name__: median(timed(work)[0] for _ in range(REPEATS)) for work in (ours, peer)
    }
    return seconds | {"images": IMAGES, "references": len(references), "same_estimates": same}
