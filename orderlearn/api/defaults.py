"""What `fit` chooses when it is not told."""

import numpy as np

from orderlearn.order.ranks import are_whole, ranks_of
from orderlearn.order.relations import Order, Scale

ENCODER = "google/siglip-base-patch16-224"
# A hundred images make one batch an epoch, which is too few steps to learn from.
MIN_STEPS = 300
FEWEST_AGES = 20


def choose_order(labels: np.ndarray, faces: bool, scale: Scale | None, tau: float | None) -> Order:
    """The paper's geometric scale for ages; else "similar" is within a tenth of the range."""
    span = labels.max() - labels.min()
    if scale is None:
        ages = faces and labels.min() >= 0 and span >= FEWEST_AGES and labels.max() <= 130
        scale = "geometric" if ages else "arithmetic"
    if tau is None and scale == "geometric":
        tau = 0.1
    elif tau is None:
        tau = span // 10 if are_whole(ranks_of(labels)) else float(f"{span / 10:.2g}")
    return Order.parse({"scale": scale, "tau": tau})


def references_per_class(labels: np.ndarray) -> int:
    """The paper's five, or more when there are few classes."""
    return int(np.clip(100 // len(np.unique(labels)), 5, 20))


def validation_share(count: int) -> float:
    """Small sets give up more, so that the error and the intervals mean something."""
    return 0.2 if count < 2000 else 0.1


def tolerance(ranks: tuple[float, ...], faces: bool) -> float:
    """Of the cumulative score: five years for ages, else about a tenth of the range."""
    order = choose_order(np.array(ranks), faces, None, None)
    return 5 if order.scale == "geometric" else order.tau or 1
