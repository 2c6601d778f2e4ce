"""References: the labelled instances that an input is compared with."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class References:
    """M references. `places` counts from 0, the most reliable of a class in its chain."""

    images: np.ndarray
    labels: np.ndarray
    chains: np.ndarray
    places: np.ndarray

    def __getitem__(self, which: np.ndarray) -> Self:
        return type(self)(*(getattr(self, field.name)[which] for field in fields(self)))

    def __len__(self) -> int:
        return len(self.labels)

    def in_use(self, per_class: int, total: int | None) -> np.ndarray:
        """Which references count, given at most `per_class` a class and `total` a chain."""
        used = self.places < per_class
        if total is not None:
            # The best reference of every class comes first, then the second best, and so on.
            queue = pd.Series(self.places).groupby(self.chains).rank(method="first")
            used &= queue.to_numpy() <= total
        return used


def chain_weights(classes: np.ndarray, chains: np.ndarray, count: int) -> np.ndarray:
    """Return how much each of M references counts for each of K chains, as [K, M].

    A chain's own references weigh 1. Where it has fewer of a class than another chain has, the
    other chains' references of that class make up the difference. All chains then give the same
    weight to each class, so their scores can be compared and mixed.

    >>> chain_weights(np.array([0, 0, 1, 1, 1]), np.array([0, 0, 0, 0, 1]), 2).tolist()
    [[1.0, 1.0, 1.0, 1.0, 0.0], [1.0, 1.0, 0.5, 0.5, 1.0]]
    """
    own = chains == np.arange(count)[:, None]
    counts = np.stack([np.bincount(classes[flags], minlength=classes.max() + 1) for flags in own])
    borrowed = (counts.max(0) - counts) / np.maximum(counts.sum(0) - counts, 1)
    return np.where(own, 1, borrowed[:, classes])


def most_reliable(
    alpha: np.ndarray, classes: np.ndarray, per_class: int
) -> tuple[np.ndarray, np.ndarray]:
    """The candidates of highest reliability α in each class, best first, and their places.

    >>> most_reliable(np.array([-3, -1, -2, -9]), np.array([0, 0, 0, 1]), 2)
    (array([1, 2, 3]), array([0, 1, 0]))
    """
    ranked = np.argsort(-alpha, kind="stable")
    places = pd.Series(ranked).groupby(classes[ranked]).cumcount().to_numpy()
    return ranked[places < per_class], places[places < per_class]
