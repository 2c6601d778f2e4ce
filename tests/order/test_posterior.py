import numpy as np
import pytest

from orderlearn.order.posterior import posterior_median
from orderlearn.order.relations import Order
from orderlearn.order.rule import Posterior

LABELS, RANKS = np.array([10.0, 20, 30]), np.array([10.0, 20, 30, 40])
COMPARISONS = np.array([[[0.8, 0.2, 0], [0.3, 0.3, 0.4], [0, 0.6, 0.4]]])


@pytest.mark.parametrize(
    ("similar", "likeness", "median", "deviation"),
    [
        (1, [0, 0, 0], 30, (2 * 20 + 3 * 10) / 11),  # weights 2 : 3 : 6
        (2, [0, 0, 0], 30, (4 * 20 + 9 * 10) / 49),
        (1, [0, np.log(2), 0], 20, (2 * 10 + 6 * 10) / 14),
        (1, [0, 0, np.nan], 20, 2 * 10 / 5),
    ],
)
def test_the_median_worked_out_by_hand(similar, likeness, median, deviation):
    weights = Posterior(similar=similar, alike=1)
    found = posterior_median(COMPARISONS, np.array([likeness]), LABELS, RANKS, Order(), weights)
    assert found.ranks.tolist() == [median]
    assert found.doubt == pytest.approx([deviation / 30], abs=1e-5)
    assert found.at_edge.tolist() == [median == 30]


@pytest.mark.parametrize(("form", "estimate"), [({}, 10), ({"mean": True}, 20), ({"prior": 0}, 30)])
def test_the_other_forms_worked_out_by_hand(form, estimate):
    # Three references of 10 weigh 0.2 each, and one of 30 weighs 0.4, so the mean is 18.
    labels, p = np.array([10.0, 10, 10, 30]), np.array([[[0, s, 0] for s in (0.2, 0.2, 0.2, 0.4)]])
    rule = Posterior(similar=1, alike=0, **form)
    assert posterior_median(p, np.zeros((1, 4)), labels, RANKS, Order(), rule).ranks == [estimate]
