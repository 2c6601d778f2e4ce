import math

import numpy as np
import pytest

from orderlearn import UserError
from orderlearn.order.ranks import nearest_rank, ranks_of
from orderlearn.order.relations import Order, Relation


def naive(difference, tau):
    if difference > tau:
        return Relation.GREATER
    return Relation.SIMILAR if abs(difference) <= tau else Relation.SMALLER


@pytest.mark.parametrize("tau", [0, 2, 4.5])
def test_eq_1_to_3(tau):
    labels = range(-5, 12)
    expected = [[naive(x - y, tau) for y in labels] for x in labels]
    assert Order(scale="arithmetic", tau=tau).relation(labels, labels).tolist() == expected


@pytest.mark.parametrize("tau", [0, 0.05, 0.1, 0.25])
def test_eq_10_to_12(tau):
    ages = range(1, 101)
    expected = [[naive(math.log(x) - math.log(y), tau) for y in ages] for x in ages]
    assert Order(scale="geometric", tau=tau).relation(ages, ages).tolist() == expected


def test_age_zero_is_similar_to_itself_alone():
    assert Order().relation([0, 1], [0, 1]).tolist() == [
        [Relation.SIMILAR, Relation.SMALLER],
        [Relation.GREATER, Relation.SIMILAR],
    ]


def test_a_difference_of_exactly_tau_is_similar_despite_rounding():
    assert 0.8 - 0.7 > 0.1
    assert Order(scale="arithmetic", tau=0.1).relation([0.8], [0.7]) == Relation.SIMILAR


def test_an_order_refuses_labels_that_it_cannot_tell_apart():
    with pytest.raises(UserError, match="label -2"):
        Order().check(np.array([-2.0, 5.0]))
    with pytest.raises(UserError, match="similar"):
        Order(scale="arithmetic", tau=4).check(np.array([1.0, 5.0]))


def test_real_scores_get_an_even_grid():
    ranks = ranks_of(np.array([0.0, 0.333, 1.0]))
    assert len(ranks) == 101
    assert ranks[nearest_rank(np.array([-1, 0.333, 0.337, 2]), ranks)].tolist() == [
        0,
        0.33,
        0.34,
        1,
    ]
