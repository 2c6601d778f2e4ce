"""Defaults that follow from the labels."""

import numpy as np

from orderlearn.order.ranks import are_skewed, tenth_of_range
from orderlearn.order.relations import Order, Scale


def choose_order(labels: np.ndarray, ages: bool, scale: Scale | None, tau: float | None) -> Order:
    """Ages get the paper's geometric scale. Others are similar within a tenth of their range."""
    if scale is None and ages:
        scale = "geometric"
    elif scale is None:  # A tau that the user gives is in the labels' own units.
        scale = "quantile" if tau is None and are_skewed(labels) else "arithmetic"
    if tau is None:
        tau = tenth_of_range(labels) if scale == "arithmetic" else 0.1
    return Order.parse({"scale": scale, "tau": tau}).fitted_to(labels)


def references_per_class(labels: np.ndarray) -> int:
    """The paper uses five. With few classes, that would be too few references in all."""
    return int(np.clip(100 // len(np.unique(labels)), 5, 20))


def cs_tolerance(ranks: tuple[float, ...], ages: bool) -> float:
    """The tolerance of the cumulative score is five years, or else a tenth of the range."""
    return 5 if ages else tenth_of_range(np.array(ranks)) or float(f"{ranks[1] - ranks[0]:.12g}")
