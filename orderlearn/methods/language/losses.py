"""The losses of L2RCLIP and OrdinalCLIP.

Image features v [B, D] and rank features r [C, D] are unit vectors. `classes` [B] index r, and
t = r[classes].
"""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, kl_div

SHARPNESS = 10  # of OrdinalCLIP's target over the images


def asymmetric_contrastive_loss(v: Tensor, t: Tensor, classes: Tensor, scale: Tensor) -> Tensor:
    """A(v, t) + A(t, v), in which every item of the same label is a positive."""
    logits, same = scale * v @ t.T, (classes[:, None] == classes).to(v)
    positives = same / same.sum(1, keepdim=True)
    return cross_entropy(logits, positives) + cross_entropy(logits.T, positives)


def text_cop_loss(v: Tensor, t: Tensor, classes: Tensor) -> Tensor:
    """The cross-modal ordinal pairwise loss of stage 1."""
    i, j = torch.triu_indices(len(v), len(v), 1, device=v.device)
    apart = label_distances(classes, classes) * (distances(v, t) + distances(t, t) / 2)
    return (v - t).square().sum(1).mean() / 2 - apart[i, j].mean()


def image_cop_loss(v: Tensor, r: Tensor, classes: Tensor) -> Tensor:
    """The cross-modal ordinal pairwise loss of stage 2."""
    apart = label_distances(classes, torch.arange(len(r), device=r.device)) * distances(v, r)
    return (v - r[classes]).square().sum(1).mean() - apart.mean()


def ordinalclip_loss(logits: Tensor, classes: Tensor) -> Tensor:
    """Each image should pick its rank, and each rank in the batch its images."""
    present = classes.unique()
    targets = (SHARPNESS * (present[:, None] == classes).to(logits)).softmax(1)
    by_rank = kl_div(logits.T[present].log_softmax(1), targets, reduction="batchmean")
    return cross_entropy(logits, classes) + by_rank


def label_distances(a: Tensor, b: Tensor) -> Tensor:
    """Return the pairwise distances w of the ranks, scaled to 0–1. With one label they are 0."""
    gaps = (a[:, None] - b).abs()
    return gaps / gaps.max().clamp_min(1)


def distances(a: Tensor, b: Tensor) -> Tensor:
    """Return the distances between unit vectors. The floor keeps the gradient finite at 0."""
    return (2 - 2 * a @ b.T).clamp_min(1e-8).sqrt()
