from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orderlearn import UserError
from orderlearn.methods.order.chain_settings import ChainSettings
from orderlearn.methods.order.chains import affinities, cluster_chains, membership_refinement
from orderlearn.methods.order.references import extract, select
from orderlearn.methods.order.scores import reliability
from orderlearn.methods.order.settings import PretrainSettings, Selection
from orderlearn.methods.order.train import pretrain
from orderlearn.order.regular_assign import membership_update, random_partition
from orderlearn.training.examples import Examples
from orderlearn.training.loop import seed_everything
from tests.support.features import QUICK, error, made_up, predictions

EXACT = Selection(keep=2, sample=None)


def comparator(count=600):
    """Trained where everyone looks their age."""
    seed_everything(0)
    return pretrain(Examples.of(*made_up(count)), PretrainSettings(**QUICK))


@pytest.fixture(scope="module")
def fixed():
    return comparator()


def eq_9(network, instances, chains, references):
    return -sum(
        reliability(
            network,
            instances.take(chains == k),
            instances.take(references[chains[references] == k]),
        ).sum()
        for k in np.unique(chains)
    )


@settings(derandomize=True, deadline=None, database=None, max_examples=12)
@given(st.integers(0, 999), st.integers(2, 3), st.floats(0, 5))
def test_the_two_unconstrained_steps_never_raise_eq_9(fixed, seed, count, shift):
    examples = Examples.of(*made_up(shift=shift, seed=seed))
    instances = extract(fixed, examples)
    chains = random_partition(examples.labels, count, np.random.default_rng(seed))
    references = select(fixed, replace(examples, chains=chains), instances, EXACT)
    assert len(references) == count * 21 * 2
    losses = [eq_9(fixed, instances, chains, references)]
    for _ in range(3):
        updated = affinities(fixed, instances, references, chains, count).argmax(1)
        updated[references] = chains[references]
        chains = updated
        losses.append(eq_9(fixed, instances, chains, references))
        references = select(fixed, replace(examples, chains=chains), instances, EXACT)
        losses.append(eq_9(fixed, instances, chains, references))
    assert np.all(np.diff(losses) <= 1e-4 * losses[0])
    assert losses[-1] < losses[0]


def test_the_update_recovers_groups_that_look_older_and_younger(fixed):
    recovered = []
    for seed in range(8):
        inputs, fold = made_up(1200, shift=3, seed=seed)
        examples, truth = Examples.of(inputs, fold), Examples.of(inputs, fold, "group").chains
        instances = extract(fixed, examples)
        chains = random_partition(examples.labels, 2, np.random.default_rng(seed))
        for _ in range(12):
            references = select(fixed, replace(examples, chains=chains), instances, EXACT)
            beta = affinities(fixed, instances, references, chains, 2)
            chains = membership_update(beta, examples.labels, kappa=0.2)
        by_age = np.array([np.mean((chains == truth)[examples.labels == a]) for a in range(20, 41)])
        assert np.median(np.maximum(by_age, 1 - by_age)) == 1
        recovered.append(by_age.min() > 0.95 or by_age.max() < 0.05)
    # Like K-means, it has local optima: the two chains can swap groups part of the way up.
    assert sum(recovered) >= 6


def test_algorithm_1_ends_with_chains_that_the_type_classifier_gives():
    inputs, fold = made_up(shift=3)
    network, examples = comparator(), Examples.of(inputs, fold)
    chains = cluster_chains(network, examples, ChainSettings())
    assert chains.tolist() == network.types(extract(network, examples).features).argmax(1).tolist()
    table = network.card.reference_table()
    chain_of = dict(zip(examples.images, chains, strict=True))
    assert [chain_of[image] for image in table.images] == table.chains.tolist()
    assert set(table.chains) == {0, 1}
    assert error(predictions(network, inputs, fold)) < 1


def test_the_refinement_keeps_chains_that_can_be_learnt():
    data = made_up(shift=3)
    seed_everything(0)
    examples = Examples.of(*data)
    network = pretrain(examples, PretrainSettings(**QUICK))
    network.name_chains(("old", "young"))
    truth = Examples.of(*data, "group").chains
    refined = membership_refinement(network, extract(network, examples), truth)
    assert np.mean(refined == truth) > 0.95


def test_it_stops_when_few_images_move(capsys):
    examples = Examples.of(*made_up(200))
    cluster_chains(comparator(200), examples, ChainSettings(iterations=9, tolerance=0.99))
    assert capsys.readouterr().err.count("Iteration") == 1


def test_the_random_control_keeps_its_first_partition():
    examples = Examples.of(*made_up(200, shift=3))
    chains = cluster_chains(comparator(200), examples, ChainSettings(random=True))
    assert (
        chains.tolist() == random_partition(examples.labels, 2, np.random.default_rng(0)).tolist()
    )


def test_quotas_that_cannot_be_met_are_refused():
    with pytest.raises(UserError, match="3 chains"):
        ChainSettings.parse({"chains": 3, "kappa": 0.5})
