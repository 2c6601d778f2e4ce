"""Kernel ridge regression, in its form as a Gaussian process (Rasmussen and Williams 2006).

The kernel is k(x, y) = 1 + exp(−Σ_p w_p·d_p(x, y)), where d_p is half the mean squared difference
of the standardised features in part p of the encoder's output. Half of an image's noise is its
own, and half is shared by the images of its subject.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

LEAST_NOISE = 1e-3
FEW = 20  # So few subjects cannot tell the noise from the signal, and get a usual kernel.


class Kernel(NamedTuple):
    weights: Tensor  # w_p
    noise: Tensor  # Its variance, relative to the signal's.

    def scales(self, parts: Sequence[int]) -> Tensor:
        """Standardised features times these have the weighted sum as their distance."""
        widths = torch.tensor(parts)
        return (self.weights / widths).sqrt().repeat_interleave(widths)

    def covariance(self, distances: Tensor, subjects: Tensor) -> Tensor:
        """The targets' covariance [N, N], from the weighted sums of distances."""
        shares = (torch.eye(len(subjects)) + (subjects[:, None] == subjects)) / 2
        return 1 + (-distances.double()).exp() + self.noise * shares


def half_squared_distances(x: Tensor, y: Tensor) -> Tensor:
    return (x.square().sum(1)[:, None] + y.square().sum(1)) / 2 - x @ y.T


def likeliest_kernel(x: Tensor, parts: Sequence[int], targets: Tensor, subjects: Tensor) -> Kernel:
    """Maximise the marginal likelihood, which so chooses the depths and poolings that matter."""
    if len(subjects.unique()) <= FEW:
        return Kernel(torch.full([len(parts)], 0.4 / len(parts)), torch.tensor(0.04))
    targets, split = targets - targets.mean(0), x.split(list(parts), 1)
    distances = torch.stack([half_squared_distances(z, z) / z.shape[1] for z in split], -1)
    # These are the logarithms of each part's share, of the sum of the weights, and of the noise.
    start = torch.tensor([0.0] * len(parts) + [-1, -2])
    prior = torch.tensor([0.5] * len(parts) + [1, 0.1])  # The precisions around `start`.
    logs = start.clone().requires_grad_()
    optimiser = torch.optim.LBFGS([logs], max_iter=20, line_search_fn="strong_wolfe")

    def kernel() -> Kernel:
        shares, total, noise = logs.clamp(-20, 5).split([len(parts), 1, 1])
        return Kernel(shares.softmax(0) * total.exp(), noise.exp() + LEAST_NOISE)

    def loss() -> Tensor:
        optimiser.zero_grad()
        own = kernel()
        root = torch.linalg.cholesky(own.covariance(distances @ own.weights, subjects))
        # The targets' scale is at its best value, which has a closed form.
        misfit = torch.linalg.solve_triangular(root, targets, upper=False).square().mean() + 1e-12
        value = (
            len(x) * misfit.log() / 2 + root.diag().log().sum() + prior @ (logs - start) ** 2 / 2
        )
        value.backward()
        return value

    optimiser.step(loss)
    return Kernel(*(part.detach() for part in kernel()))


def solve(covariance: Tensor, targets: Tensor, subjects: Tensor) -> tuple[Tensor, Tensor]:
    """Return the weights [N, T], and what each image would get if its subject were left out.

    That takes no further fit: the residuals of a subject g are (H_gg)⁻¹·(Hy)_g, with H = K⁻¹.
    """
    inverse = torch.cholesky_inverse(torch.linalg.cholesky(covariance))
    weights = inverse @ targets
    residuals = weights / inverse.diag()[:, None]
    names, counts = np.unique(subjects, return_counts=True)
    for name in names[counts > 1]:
        own = (subjects == name).nonzero()[:, 0]
        residuals[own] = torch.linalg.solve(inverse[own[:, None], own], weights[own])
    return weights, targets - residuals
