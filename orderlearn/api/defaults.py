"""What `fit` chooses when it is not told."""

import numpy as np

from orderlearn.order.ranks import ranks_of
from orderlearn.order.relations import Order, Scale

ENCODER = "google/siglip2-base-patch16-224"
ZERO_SHOT_ENCODER = "google/siglip-base-patch16-224"  # untrained, it reads ages better
SIGLIPS = (ENCODER, ZERO_SHOT_ENCODER)
DEGRADE_EVERY = 8
# A hundred images make one batch an epoch, which is too few steps to learn from.
MIN_STEPS = 300


def choose_order(labels: np.ndarray, ages: bool, scale: Scale | None, tau: float | None) -> Order:
    """The paper's geometric scale for ages; else "similar" is within a tenth of the range."""
    if scale is None:
        scale = "geometric" if ages else "arithmetic"
    if tau is None and scale == "geometric":
        tau = 0.1
    elif tau is None:
        ranks = ranks_of(labels)  # in whole steps, so that few grades are never similar
        tau = float(f"{ranks[(len(ranks) - 1) // 10] - ranks[0]:.12g}")
    return Order.parse({"scale": scale, "tau": tau})


def references_per_class(labels: np.ndarray) -> int:
    """The paper's five, or more when there are few classes."""
    return int(np.clip(100 // len(np.unique(labels)), 5, 20))


def validation_share(count: int) -> float:
    """Small sets give up more, so that the error and the intervals mean something."""
    return 0.2 if count < 2000 else 0.1


def tolerance(ranks: tuple[float, ...], ages: bool) -> float:
    """Of the cumulative score: five years for ages, else about a tenth of the range."""
    tau = choose_order(np.array(ranks), False, None, None).tau
    return 5 if ages else tau or float(f"{ranks[1] - ranks[0]:.12g}")
