"""Scores from comparisons: the Bradley–Terry model, with the ties of Rao and Kupper (1967).

An image's score is s = w·x + u. The weights w read its features x, and u is what the features
miss. Both have a Gaussian prior, so contradictions, circles and a graph in several pieces need no
special care. The posterior is approximated by a Gaussian at its mode (Laplace's method).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from orderlearn.order.components import Components, principal_components
from orderlearn.order.votes import Votes

USUAL_THRESHOLD = 0.3
# One direction can hold half of an encoder's variance, and say little about the image.
LARGEST_SHARE = 0.05
FOCUS = 1.5  # Above 1, the directions that vary most get more than their share of w·x.
TILTS = (0, -3, 3, -6, 6)


class Prior(NamedTuple):
    """What is expected of the scores before any vote."""

    features: float = 1.0  # the standard deviation of w·x
    own: float = 0.3  # the standard deviation of u

    def of_weights(self, x: np.ndarray) -> np.ndarray:
        """Return the standard deviation [K] of each weight, for features x [N, K]."""
        variances = np.einsum("nk,nk->k", x, x) / len(x) + 1e-12
        shares = np.minimum(variances, LARGEST_SHARE * variances.sum()) ** FOCUS
        return self.features * np.sqrt(shares / shares.sum() / variances)


class Scores(NamedTuple):
    """The posterior of N scores. Its covariance is loadings·loadingsᵀ + diag(own_variance)."""

    mean: np.ndarray  # [N]
    loadings: np.ndarray  # [N, K]
    own_variance: np.ndarray  # [N]
    weights: np.ndarray  # [K]
    root: np.ndarray  # [K, K]; the covariance of the weights is root·rootᵀ.
    threshold: float  # Scores that differ by less than this θ tend to be called similar.
    log_evidence: float


def probabilities(difference: ArrayLike, threshold: float, variance: ArrayLike = 0) -> np.ndarray:
    """Return p(higher), p(similar) and p(lower) [..., 3] for a difference of two scores.

    A `variance` of the difference flattens them, by MacKay's approximation.

    >>> probabilities(0, np.log(3)).round(2).tolist()
    [0.25, 0.5, 0.25]
    """
    slope, difference = (1 + np.pi / 8 * np.asarray(variance)) ** -0.5, np.asarray(difference)
    higher, lower = (expit(slope * (sign * difference - threshold)) for sign in (1, -1))
    return np.stack([higher, np.maximum(1 - higher - lower, 0), lower], -1)


def fit_scores(x: np.ndarray, votes: Votes, prior: Prior, start: ArrayLike = 0) -> Scores:
    """Fit the scores of images with centred features x [N, K], whose prior mean is `start`."""
    pairs, start = votes.incidence(len(x)), np.broadcast_to(start, len(x))
    # Only the images that have votes take part in the optimisation.
    voted, spread = np.union1d(votes.first, votes.second), prior.of_weights(x)
    spreads = np.r_[spread, np.full(len(voted), prior.own)]
    weights, own, threshold, loss = _mode(x[voted], pairs[:, voted], pairs @ start, votes, spreads)
    mean = start + x @ weights
    mean[voted] += own

    above, below = _as_wins(votes)
    p, q = (expit(sign * (pairs @ mean) - threshold) for sign in (1, -1))
    laplacian = pairs.T @ sparse.diags_array(above * p * (1 - p) + below * q * (1 - q)) @ pairs
    # The more votes an image has, the more they go to its own part and the less to the weights.
    # Treating that share image by image avoids inverting an N×N matrix.
    share = 1 / (1 + prior.own**2 * laplacian.diagonal())
    damped = x[voted] * spread * np.sqrt(share[voted, None])
    precision = damped.T @ (laplacian[voted][:, voted] @ damped)
    upper = cholesky(np.eye(len(weights)) + precision)
    root = spread[:, None] * solve_triangular(upper, np.eye(len(weights)))
    evidence = -loss - np.log(upper.diagonal()).sum() + np.log(share).sum() / 2
    loadings = share[:, None] * (x @ root)
    return Scores(mean, loadings, prior.own**2 * share, weights, root, threshold, evidence)


def plain_scores(votes: Votes, images: int) -> np.ndarray:
    """Fit one free score for each image, without features."""
    return fit_scores(np.zeros((images, 0)), votes, Prior(own=2)).mean


def held_out_scores(x: np.ndarray, votes: Votes, prior: Prior, folds: np.ndarray) -> np.ndarray:
    """Score each image without the votes on its fold. One of the fold −1 gets no score."""
    scores = np.full(len(x), np.nan)
    for fold in np.unique(folds[folds >= 0]):
        own = folds == fold
        others = votes.take(~own[votes.first] & ~own[votes.second])
        scores[own] = fit_scores(x, others, prior).mean[own]
    return scores


def likeliest_components(features: np.ndarray, votes: Votes, most: int) -> Components:
    """Choose between the encoder's shallow and deep features. Few votes leave them equal."""

    def belief(tilt: float) -> float:
        x = candidates[tilt].project(features)
        return fit_scores(x, votes, Prior()).log_evidence - (tilt / max(TILTS)) ** 2

    candidates: dict[float, Components] = {
        t: principal_components(features, most, t) for t in TILTS
    }
    return candidates[max(candidates, key=belief)]


def likeliest_prior(x: np.ndarray, votes: Votes) -> Prior:
    """Choose the prior under which the votes are likeliest. Few votes leave it near the default."""
    usual = np.log(Prior())

    def loss(logs: np.ndarray) -> float:
        return ((logs - usual) ** 2).sum() / 2 - fit_scores(
            x, votes, Prior(*np.exp(logs))
        ).log_evidence

    options = {
        "initial_simplex": usual + np.eye(3, 2) / 2,
        "xatol": 0.1,
        "fatol": 0.1,
        "maxfev": 60,
    }
    return Prior(*np.exp(minimize(loss, usual, method="Nelder-Mead", options=options).x).tolist())


def _as_wins(votes: Votes) -> tuple[np.ndarray, np.ndarray]:
    """A tie has the likelihood of one win for each side, times e^(2θ) − 1."""
    higher, similar, lower = votes.counts.T
    return higher + similar, lower + similar


def _mode(
    x: np.ndarray, pairs: sparse.csr_array, start: np.ndarray, votes: Votes, spreads: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float, float]:
    """Return w, u and θ at the posterior's mode, and the negative log posterior there."""
    (above, below), ties, width = _as_wins(votes), votes.counts[:, 1].sum(), x.shape[1]
    precisions = np.r_[spreads**-2, 1]
    # Scaling each unknown by a guess at its curvature makes L-BFGS converge several times sooner.
    degrees = abs(pairs).T @ (above + below) / 6
    steps = (precisions + np.r_[degrees @ x**2, degrees, ties]) ** -0.5
    to_images = pairs.T.tocsr()

    def unpack(scaled: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        values = scaled * steps
        return values[:width], values[width:-1], USUAL_THRESHOLD * np.exp(values[-1]).item()

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        weights, own, threshold = unpack(scaled)
        difference, values = start + pairs @ (x @ weights + own), scaled * steps
        log_p, log_q = (log_expit(sign * difference - threshold) for sign in (1, -1))
        up, down, gap = (
            -above * np.expm1(log_p),
            -below * np.expm1(log_q),
            -np.expm1(-2 * threshold),
        )
        likelihood = above @ log_p + below @ log_q + ties * (2 * threshold + np.log(gap))
        pull = to_images @ (up - down)
        gradient = np.r_[pull @ x, pull, threshold * (2 * ties / gap - (up + down).sum())]
        return precisions @ values**2 / 2 - likelihood, steps * (precisions * values - gradient)

    best = minimize(loss, np.zeros(len(steps)), jac=True, method="L-BFGS-B", options={"gtol": 1e-3})
    return *unpack(best.x), best.fun
