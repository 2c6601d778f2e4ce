"""The regularised membership update (Algorithm 2)."""

import numpy as np
import pandas as pd


def regular_assign(beta: np.ndarray, minimum: int) -> np.ndarray:
    """Give each of N instances a chain by its affinities β [N, K], at least `minimum` to each.

    >>> regular_assign(np.array([[-1, -2], [-1, -9], [-1, -5]]), minimum=1).tolist()
    [1, 0, 0]
    """
    chains = beta.argmax(1)
    sizes = np.bincount(chains, minlength=beta.shape[1])
    smallest = sizes.argmin()
    if sizes[smallest] >= minimum:
        return chains
    others = np.flatnonzero(chains != smallest)
    closest = others[np.argsort(-beta[others, smallest], kind="stable")]
    chains[closest[: minimum - sizes[smallest]]] = smallest
    rest, remaining = chains != smallest, np.delete(np.arange(beta.shape[1]), smallest)
    chains[rest] = remaining[regular_assign(beta[rest][:, remaining], minimum)]
    return chains


def membership_update(beta: np.ndarray, classes: np.ndarray, kappa: float) -> np.ndarray:
    """Algorithm 1, lines 6–8: in every class, each chain gets at least the share κ ≤ 1/K.

    The quota is rounded down, so a class with fewer instances than chains has none.
    """
    chains = np.empty(len(beta), int)
    for rank in np.unique(classes):
        members = classes == rank
        minimum = min(int(kappa * members.sum() + 1e-9), members.sum() // beta.shape[1])
        chains[members] = regular_assign(beta[members], minimum)
    return chains


def random_partition(classes: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """Algorithm 1, line 1. Each class is dealt evenly, so that every chain spans the ranks."""
    chains = np.empty(len(classes), int)
    chains[np.lexsort((random.random(len(classes)), classes))] = np.arange(len(classes)) % count
    return chains


def sorted_partition(classes: np.ndarray, count: int, scores: np.ndarray) -> np.ndarray:
    """Cut each class into `count` equal parts, from its lowest scores to its highest.

    >>> sorted_partition(np.array([0, 0, 1, 1]), 2, np.array([1, 0, 5, 9])).tolist()
    [1, 0, 0, 1]
    """
    by_class = pd.Series(scores).groupby(classes)
    shares = (by_class.rank(method="first") - 0.5) / by_class.transform("size")
    return (count * shares).to_numpy().astype(int)
