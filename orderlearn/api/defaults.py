"""What `fit` chooses when it is not told."""

import numpy as np

from orderlearn.order.ranks import are_skewed, tenth_of_range
from orderlearn.order.relations import Order, Scale

ENCODER = "google/siglip2-base-patch16-224"
ZERO_SHOT_ENCODER = "google/siglip-base-patch16-224"  # untrained, it reads ages better
SIGLIPS = (ENCODER, ZERO_SHOT_ENCODER)
DEGRADE_EVERY = 8
# A hundred images make one batch an epoch, which is too few steps to learn from.
MIN_STEPS = 300


def choose_order(labels: np.ndarray, ages: bool, scale: Scale | None, tau: float | None) -> Order:
    """The paper's geometric scale for ages. Otherwise a tenth of the labels' range is similar."""
    if scale is None and ages:
        scale = "geometric"
    elif scale is None:  # a tau that the user gives is in the labels' own units
        scale = "quantile" if tau is None and are_skewed(labels) else "arithmetic"
    if tau is None:
        tau = tenth_of_range(labels) if scale == "arithmetic" else 0.1
    return Order.parse({"scale": scale, "tau": tau}).fitted_to(labels)


def references_per_class(labels: np.ndarray) -> int:
    """The paper's five, or more when there are few classes."""
    return int(np.clip(100 // len(np.unique(labels)), 5, 20))


def validation_share(count: int) -> float:
    """Small sets give up more, so that the error and the intervals mean something."""
    return 0.2 if count < 2000 else 0.1


def tolerance(ranks: tuple[float, ...], ages: bool) -> float:
    """Of the cumulative score: five years for ages, else about a tenth of the range."""
    tau = tenth_of_range(np.array(ranks))
    return 5 if ages else tau or float(f"{ranks[1] - ranks[0]:.12g}")
