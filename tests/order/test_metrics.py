import numpy as np
import pytest
from scipy.stats import spearmanr

from orderlearn.order.metrics import bootstrap_interval, cumulative_score, mae, spearman


def test_mae_and_cs_by_hand():
    labels, estimates = np.array([20, 30, 40, 50]), np.array([20, 35, 34, 51])
    assert mae(labels, estimates) == 3
    assert cumulative_score(labels, estimates, 5) == 75


def test_spearman_with_ties():
    labels, estimates = np.random.default_rng(0).integers(0, 5, (2, 50))
    assert spearman(labels, estimates) == pytest.approx(spearmanr(labels, estimates).statistic)
    assert spearman(labels, np.ones(50)) is None


def test_the_bootstrap_agrees_with_the_normal_interval():
    values = np.random.default_rng(0).normal(5, 2, 900)
    half = 1.96 * values.std() / 30
    expected = (values.mean() - half, values.mean() + half)
    assert bootstrap_interval(values, np.arange(900)) == pytest.approx(expected, abs=0.015)


def test_more_photos_of_the_same_people_do_not_narrow_the_interval():
    values, people = np.random.default_rng(0).normal(size=50), np.arange(50)
    repeated = bootstrap_interval(values.repeat(9), people.repeat(9))
    assert repeated == pytest.approx(bootstrap_interval(values, people))
