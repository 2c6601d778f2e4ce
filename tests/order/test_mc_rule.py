import numpy as np
import pytest

from orderlearn.order.mc_rule import consistency, hard_votes, maximum_consistency, mc_estimate
from orderlearn.order.references import References
from orderlearn.order.relations import Order
from orderlearn.order.rule import Rule

HARD = Rule(votes="hard")
AGES = np.arange(15.0, 81)
REFERENCES = AGES.repeat(5)


def perfect(labels, references, order):
    return np.eye(3)[order.relation(labels, references)]


def test_eq_4_against_a_loop():
    random, tau = np.random.default_rng(0), 3
    references, candidates = random.integers(0, 20, 30), np.arange(20)
    votes = random.dirichlet(np.ones(3), (4, 30))
    expected = [
        [
            sum(
                p[0] * (theta - y > tau)
                + p[1] * (abs(theta - y) <= tau)
                + p[2] * (theta - y < -tau)
                for p, y in zip(row, references, strict=True)
            )
            for theta in candidates
        ]
        for row in votes
    ]
    found = consistency(votes, candidates, references, Order(scale="arithmetic", tau=tau))
    np.testing.assert_allclose(found, expected)


def test_eq_5_by_hand():
    # Greater than 0 and 1, similar to 2, smaller than 3, and wrongly greater than 4.
    votes = np.eye(3)[[[0, 0, 1, 2, 0]]]
    ranks, order = np.arange(5.0), Order(scale="arithmetic", tau=0)
    assert consistency(votes, ranks, ranks, order).tolist() == [[1, 2, 4, 2, 2]]
    found = mc_estimate(votes, ranks, ranks, order, HARD)
    assert (found.ranks, found.doubt) == (2, pytest.approx(0.2))


def test_a_tie_gives_the_mean_rounded_half_up():
    assert maximum_consistency(np.array([[0, 7, 7, 0], [7, 0, 7, 0]])).tolist() == [2, 1]


def test_hard_and_soft_votes_can_differ():
    probabilities = np.array([[[0.4, 0.35, 0.25], [0.4, 0.35, 0.25], [0.0, 0.0, 1.0]]])
    assert hard_votes(probabilities).argmax(-1).tolist() == [[0, 0, 2]]
    references, order = np.array([0.0, 0.0, 1.0]), Order(scale="arithmetic", tau=0)
    hard, soft = (
        mc_estimate(probabilities, references, np.arange(2.0), order, Rule(votes=votes)).ranks
        for votes in ("hard", "soft")
    )
    assert (hard, soft) == (1, 0)


def test_an_estimate_stays_within_the_references_and_is_flagged_at_their_edge():
    references, order = np.arange(21.0, 61), Order()
    votes = perfect([5, 40, 54, 55, 95], references, order)
    found = mc_estimate(votes, references, np.arange(101.0), order, HARD)
    assert found.ranks.tolist() == [21, 40, 54, 55, 60]
    assert found.at_edge.tolist() == [True, False, False, True, True]


def test_the_score_moves_evenly_between_ranks_and_goes_on_beyond_them():
    ranks, order = np.array([10.0, 20, 40]), Order(scale="arithmetic", tau=0)
    below, first, second, third = perfect([0, 10, 20, 40], ranks, order)
    votes = np.array([below, first, 0.75 * first + 0.25 * second, (second + third) / 2, third])
    found = mc_estimate(votes, ranks, ranks, order, Rule())
    assert found.score == pytest.approx([2.5, 10, 12.5, 30, 40])


def test_two_steps_match_all_330_comparisons_in_at_most_130():
    votes = perfect(AGES, REFERENCES, Order())
    found = mc_estimate(votes, REFERENCES, AGES, Order(), Rule(votes="hard", two_step=True))
    full = mc_estimate(votes, REFERENCES, AGES, Order(), HARD)
    assert found.ranks.tolist() == full.ranks.tolist()
    assert set(full.comparisons) == {330}
    assert found.comparisons.max() == 130


@pytest.mark.parametrize("labels", [[0, 1], [1, 2, 3, 4, 5], [0, 1, 2, 30, 31, 69]])
def test_two_steps_work_on_any_range_and_with_empty_classes(labels):
    references, order = np.array(labels, float), Order(scale="arithmetic", tau=0)
    ranks = np.arange(labels[0], labels[-1] + 1.0)
    votes = perfect(references, references, order)
    assert (
        mc_estimate(votes, references, ranks, order, Rule(two_step=True)).ranks.tolist() == labels
    )


def test_a_total_takes_every_class_s_best_first():
    places = np.array([0, 1, 2, 0, 1, 0])
    references = References(np.arange(6), np.array([1, 1, 1, 2, 2, 3]), np.zeros(6, int), places)
    assert references.in_use(5, 4).tolist() == [True, True, False, True, False, True]
    assert references.in_use(1, None).tolist() == (places == 0).tolist()
