import math
from itertools import combinations, product
from statistics import fmean

import pytest
import torch
from torch.nn.functional import normalize

from orderlearn.methods.language import losses

torch.manual_seed(0)
V, R = normalize(torch.randn(6, 5).double()), normalize(torch.randn(7, 5).double())
Y = [1, 4, 1, 5, 2, 4]
CLASSES = torch.tensor(Y)
T = R[CLASSES]


def test_the_asymmetric_contrastive_loss():
    def one_way(a, b):
        terms = []
        for i in range(6):
            total = sum(math.exp(3 * a[i] @ b[k]) for k in range(6))
            positives = [j for j in range(6) if Y[j] == Y[i]]
            terms.append(fmean(-math.log(math.exp(3 * a[i] @ b[j]) / total) for j in positives))
        return fmean(terms)

    found = losses.asymmetric_contrastive_loss(V, T, CLASSES, torch.tensor(3.0))
    assert found.item() == pytest.approx(one_way(V, T) + one_way(T, V))


def test_the_ordinal_pairwise_loss_of_stage_1():
    pairs = [(i, j, abs(Y[i] - Y[j]) / 4) for i, j in combinations(range(6), 2)]
    expected = (
        fmean(math.dist(V[i], T[i]) ** 2 for i in range(6)) / 2
        - fmean(w * math.dist(V[i], T[j]) for i, j, w in pairs)
        - fmean(w * math.dist(T[i], T[j]) for i, j, w in pairs) / 2
    )
    assert losses.text_cop_loss(V, T, CLASSES).item() == pytest.approx(expected)


def test_the_ordinal_pairwise_loss_of_stage_2():
    apart = (abs(Y[i] - k) / 5 * math.dist(V[i], R[k]) for i, k in product(range(6), range(7)))
    expected = fmean(math.dist(V[i], R[Y[i]]) ** 2 for i in range(6)) - fmean(apart)
    assert losses.image_cop_loss(V, R, CLASSES).item() == pytest.approx(expected)


def test_a_batch_of_one_label_only_pulls_together_and_has_a_gradient():
    r, same = R.clone().requires_grad_(), torch.full((6,), 2)
    loss = losses.text_cop_loss(V, r[same], same)
    loss.backward()
    assert loss.item() == pytest.approx(fmean(math.dist(v, R[2]) ** 2 for v in V) / 2)
    assert r.grad.isfinite().all()


def test_the_loss_of_ordinalclip():
    logits = 3 * V @ R.T
    by_image = fmean(-logits[i].log_softmax(0)[Y[i]].item() for i in range(6))
    by_rank = []
    for k in set(Y):
        weights = [math.exp(10 * (y == k)) for y in Y]
        p, q = [w / sum(weights) for w in weights], logits[:, k].softmax(0).tolist()
        by_rank.append(sum(a * math.log(a / b) for a, b in zip(p, q, strict=True)))
    found = losses.ordinalclip_loss(logits, CLASSES)
    assert found.item() == pytest.approx(by_image + fmean(by_rank))
