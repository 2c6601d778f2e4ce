"""How well features of ranks keep the ranks' order (the supplement's ordinality scores)."""

import numpy as np

WINDOWS = (2, 4, 8, 16, 32)  # of the supplement's Table 3


def ordinality_score(features: np.ndarray) -> float:
    """Of the pairs i ≤ j, return the percentage in which rank i is more like j than like j + 1.

    `features` [C, D] are unit vectors.

    >>> angles = np.array([0, 0.3, 0.2])
    >>> round(ordinality_score(np.stack([np.cos(angles), np.sin(angles)], 1)))
    67
    """
    similarity = features.astype(float) @ features.astype(float).T
    i, j = np.triu_indices(len(features) - 1)
    return float(100 * (similarity[i, j] > similarity[i, j + 1]).mean())


def ordinality_scores(features: np.ndarray) -> dict[str, float]:
    """Return the score of all ranks, and for each window K the local score of the first K ranks."""
    local = {str(k): ordinality_score(features[:k]) for k in WINDOWS if k <= len(features)}
    return {"all": ordinality_score(features), **local}
