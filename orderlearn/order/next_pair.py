"""Choosing the comparison that teaches most, and measuring how settled an order is."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr

from orderlearn.order.bradley_terry import Scores, probabilities
from orderlearn.order.votes import Votes

# Each choice looks at the pairs of a random half of the images, but within these bounds. The choice
# is as good as among all, and two judges of one folder do not get the very same questions.
CANDIDATES = 30, 400
SAMPLED_PAIRS = 2000


def next_pair(
    scores: Scores,
    images: np.ndarray,
    asked: Votes,
    random: np.random.Generator,
    pending: Sequence[int] = (),
) -> tuple[int, int]:
    """Choose two of these images whose comparison should most reduce the ranks' total variance.

    That is an A-optimal design. A pair in `asked` comes again only if the candidates have no
    other. The `pending` images, whose answer is not yet known, are avoided too.
    """
    some = random.permutation(images)[: np.clip(len(images) // 2, *CANDIDATES)]
    loadings, own = scores.loadings[some], scores.own_variance[some]
    covariance = loadings @ loadings.T + np.diag(own)
    variance = _of_differences(covariance)
    np.fill_diagonal(variance, np.inf)  # An image is not compared with itself.
    difference = np.subtract.outer(scores.mean[some], scores.mean[some])
    # An error in a score moves an image by as many ranks as there are images near that score.
    crowding = (np.exp(-(difference**2) / variance / 2) / np.sqrt(variance)).sum(1)
    with_ranks = crowding[:, None] * (covariance - covariance.mean(0))
    effect = _of_differences(with_ranks.T @ with_ranks)
    p = probabilities(difference, 0, variance)[..., 0]
    gain = effect / (variance + 1 / (p * (1 - p) + 1e-12))

    places = np.full(len(scores.mean), -1)
    places[some] = np.arange(len(some))
    times, asked = np.diag(np.full(len(some), np.inf)), asked.renumbered(places)
    np.add.at(times, (asked.first, asked.second), 1)
    times[np.isin(some, pending)] += 0.4
    times += times.T
    best = np.unravel_index(np.where(times == times.min(), gain, -1).argmax(), gain.shape)
    return int(some[best[0]]), int(some[best[1]])


def share_in_order(scores: Scores, images: np.ndarray) -> float:
    """Return the expected share of all pairs of these images that are in the right order."""
    first, second = np.random.default_rng(0).choice(images, (2, SAMPLED_PAIRS))
    first, second = first[first != second], second[first != second]
    variance = ((scores.loadings[first] - scores.loadings[second]) ** 2).sum(1)
    variance += scores.own_variance[first] + scores.own_variance[second]
    return float(ndtr(np.abs(scores.mean[first] - scores.mean[second]) / variance**0.5).mean())


def _of_differences(form: np.ndarray) -> np.ndarray:
    """Return (eᵢ − eⱼ)ᵀ·form·(eᵢ − eⱼ) for all i and j."""
    return np.add.outer(form.diagonal(), form.diagonal()) - 2 * form
