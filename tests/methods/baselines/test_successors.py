import math
from itertools import permutations
from statistics import fmean

import numpy as np
import pytest
import torch
from torch.nn.functional import normalize

from orderlearn.methods.baselines import gol, mwr
from orderlearn.order.relations import Order
from tests.support.features import QUICK, error, made_up, predictions, trained

torch.manual_seed(0)
H, C = normalize(torch.randn(7, 4).double()), normalize(torch.randn(5, 4).double())
Y = [0, 4, 2, 2, 3, 0, 1]


def u(a, b):
    return (b - a) / (b - a).norm()


def test_the_order_loss_of_gol():
    terms = []
    for a, b in permutations(range(7), 2):
        if (i := Y[a]) != (j := Y[b]):
            sign = 1 if j > i else -1
            back = u(C[i], C[i - sign]) if 0 <= i - sign < 5 else u(C[i + sign], C[i])
            terms.append(math.log1p(math.exp(20 * u(H[a], H[b]) @ (back - u(C[i], C[j])))))
    assert gol.order_loss(H, C, torch.tensor(Y)).item() == pytest.approx(fmean(terms))
    assert gol.order_loss(H, C, torch.zeros(7, dtype=int)) == 0


def test_the_metric_and_centre_losses_of_gol():
    terms = []
    for a, b in permutations(range(7), 2):
        i, j = Y[a], Y[b]
        delta = [math.dist(c, H[a]) - math.dist(c, H[b]) for c in C]
        if j - i > 1:
            below, above = (d + 0.25 for d in delta[: i + 1]), (0.25 - d for d in delta[j:])
            terms.append(sum(max(term, 0) for term in (*below, *above)))
        elif i <= j:
            terms.append(sum(max(abs(d) - 0.25, 0) for d in delta))
    assert gol.metric_loss(H, C, torch.tensor(Y)).item() == pytest.approx(fmean(terms))
    centre = fmean(math.dist(h, C[y]) for h, y in zip(H, Y, strict=True))
    assert gol.centre_loss(H, C, torch.tensor(Y)).item() == pytest.approx(centre)


def test_rho_by_hand():
    ages = torch.tensor([20.0, 40, 80, 160]).log()
    assert mwr.rho_rank(ages, ages[0], ages[2]).tolist() == pytest.approx([-1, 0, 1, 2], abs=1e-5)


def test_each_zone_weighs_its_share():
    rho = torch.tensor([-3.0, -1.2, 0, 0.4, 0.9, 3])
    expected = 0.1 + 0.2 + 0.4 * (0 + 0.16) / 2 + 0.2 * 0.81 + 0.1
    assert mwr.regression_loss(torch.zeros(6), rho).item() == pytest.approx(expected)


def test_a_window_spans_tau_and_always_two_occupied_ranks():
    ages = torch.tensor(mwr.positions_of(np.arange(61.0), Order()))
    found = mwr.windows(ages, torch.arange(61), 0.1)
    assert found[[0, 1, 40, 60]].tolist() == [[0, 1], [0, 2], [36, 44], [54, 60]]
    sparse = mwr.windows(torch.arange(6.0), torch.tensor([1, 2, 4]), 0)
    assert sparse.tolist() == [[1, 2], [1, 2], [1, 4], [2, 4], [2, 4], [2, 4]]


def test_local_regressors_refine_the_global_estimate_within_their_ranges():
    inputs, fold = made_up()
    network = trained("mwr_local", inputs, fold, **QUICK)
    before = predictions(network, inputs, fold)
    assert error(before) < 0.6
    torch.nn.init.constant_(network.regressors[0].rest[-1].bias, 99)  # It now always says "higher".
    moved = predictions(network, inputs, fold)["estimate"] != before["estimate"]
    assert moved[before["estimate"] < 23].all()
    assert not moved[before["estimate"] > 30].any()
