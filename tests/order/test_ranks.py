import numpy as np
import pytest

from orderlearn.order.ranks import are_skewed, nearest_rank, ranks_of
from orderlearn.order.relations import Order, Relation

RANDOM = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("labels", "skewed"),
    [
        (RANDOM.uniform(size=300), False),
        (RANDOM.normal(size=5000), False),
        (RANDOM.choice(5, 300, p=[0.9, 0.04, 0.03, 0.02, 0.01]), False),
        (RANDOM.lognormal(0, 1.5, 300), True),
        (-RANDOM.lognormal(0, 1.5, 300), True),
        (RANDOM.negative_binomial(0.4, 0.03, 300), True),
    ],
)
def test_prices_and_counts_are_skewed_and_grades_are_not(labels, skewed):
    assert are_skewed(labels.astype(float)) == skewed


def test_skewed_labels_spread_over_their_ranks():
    labels = RANDOM.lognormal(0, 3, 300)
    assert np.bincount(nearest_rank(labels, ranks_of(labels))).max() <= 6


@pytest.mark.parametrize(("start", "step"), [(1e12, 1), (1e12, 0.5), (0, 1e12), (0, 1e-12)])
def test_huge_and_tiny_labels_keep_their_ranks_and_order(start, step):
    labels = start + step * np.arange(5)
    np.testing.assert_allclose(ranks_of(labels) - start, labels - start, rtol=1e-9)
    relations = Order(scale="arithmetic", tau=0).relation(labels[1:2], labels[:3])
    assert relations.tolist() == [list(Relation)]


def test_on_the_quantile_scale_a_common_label_is_similar_to_itself_alone():
    labels = np.r_[np.zeros(50), np.ones(20), np.arange(2, 32) ** 2]
    order = Order(scale="quantile").fitted_to(labels)
    assert order.relation([0, 900], [0, 1, 700]).tolist() == [[1, 2, 2], [0, 0, 1]]
