import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from orderlearn.order.regular_assign import membership_update, random_partition, regular_assign

seeded = settings(derandomize=True, deadline=None, database=None)


def algorithm_2(chains, instances, minimum, beta, membership):
    for x in instances:
        membership[x] = max(chains, key=lambda k: beta[x, k])
    smallest = min(chains, key=lambda k: sum(membership[x] == k for x in instances))
    own = [x for x in instances if membership[x] == smallest]
    if len(own) >= minimum:
        return
    rest = [x for x in instances if x not in own]
    for _ in range(minimum - len(own)):
        best = max(rest, key=lambda x: beta[x, smallest])
        rest.remove(best)
        membership[best] = smallest
    algorithm_2([k for k in chains if k != smallest], rest, minimum, beta, membership)


@seeded
@given(st.integers(1, 6), st.integers(1, 40), st.integers(0, 999), st.floats(0, 1))
def test_it_is_algorithm_2(chains, count, seed, share):
    beta = np.random.default_rng(seed).normal(np.arange(chains), 1, (count, chains))
    minimum, expected = int(share * (count // chains)), {}
    algorithm_2(list(range(chains)), list(range(count)), minimum, beta, expected)
    assert regular_assign(beta, minimum).tolist() == [expected[x] for x in range(count)]


@seeded
@given(st.integers(1, 6), st.lists(st.integers(1, 30), min_size=1, max_size=6), st.floats(0, 1))
def test_the_quotas_hold_in_every_class(chains, sizes, share):
    classes, kappa = np.repeat(np.arange(len(sizes)), sizes), share / chains
    beta = np.random.default_rng(0).normal(3 * np.arange(chains), 1, (len(classes), chains))
    found = membership_update(beta, classes, kappa)
    for rank, size in enumerate(sizes):
        assert np.bincount(found[classes == rank], minlength=chains).min() >= int(kappa * size)


@seeded
@given(st.integers(2, 6), st.data())
def test_a_class_with_fewer_images_than_chains_goes_by_affinity(chains, data):
    beta = np.random.default_rng(0).random((data.draw(st.integers(1, chains - 1)), chains))
    found = membership_update(beta, np.zeros(len(beta)), 1 / chains)
    assert found.tolist() == beta.argmax(1).tolist()


def test_the_default_kappa_divides_a_class_evenly():
    beta = np.tile([0.0, -1, -2], (9, 1))
    assert np.bincount(membership_update(beta, np.zeros(9), 1 / 3)).tolist() == [3, 3, 3]


def test_the_random_partition_deals_each_class_evenly():
    classes = np.tile(np.arange(5), 6)
    chains = random_partition(classes, 3, np.random.default_rng(0))
    assert all(np.bincount(chains[classes == rank]).tolist() == [2, 2, 2] for rank in range(5))
