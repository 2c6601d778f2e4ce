import copy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from orderlearn import UserError
from orderlearn.evaluation.predictions import predict_rows
from orderlearn.methods.order.chain_settings import ChainSettings
from orderlearn.methods.order.chains import affinities, cluster_chains, membership_refinement
from orderlearn.methods.order.references import extract, select
from orderlearn.methods.order.scores import reliability
from orderlearn.methods.order.settings import PretrainSettings, Selection
from orderlearn.methods.order.train import pretrain
from orderlearn.order.regular_assign import membership_update, random_partition
from orderlearn.order.rule import Rule
from orderlearn.training.examples import Examples
from orderlearn.training.loop import seed_everything
from tests.support.features import QUICK, error, hidden_types, made_up, predictions, trained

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
    fixed.name_chains(tuple("abc"[:count]))
    instances = extract(fixed, examples)
    chains = random_partition(examples.labels, count, np.random.default_rng(seed))
    references = select(fixed, replace(examples, chains=chains), instances, EXACT)
    assert len(references) == count * 21 * 2
    losses = [eq_9(fixed, instances, chains, references)]
    for _ in range(3):
        updated = affinities(fixed, instances, references, chains).argmax(1)
        updated[references] = chains[references]
        chains = updated
        losses.append(eq_9(fixed, instances, chains, references))
        references = select(fixed, replace(examples, chains=chains), instances, EXACT)
        losses.append(eq_9(fixed, instances, chains, references))
    assert np.all(np.diff(losses) <= 1e-4 * losses[0])
    assert losses[-1] < losses[0]


def test_the_update_recovers_groups_that_look_older_and_younger(fixed):
    recovered = []
    fixed.name_chains(("a", "b"))
    for seed in range(8):
        inputs, fold = made_up(1200, shift=3, seed=seed)
        examples, truth = Examples.of(inputs, fold), Examples.of(inputs, fold, "group").chains
        instances = extract(fixed, examples)
        chains = random_partition(examples.labels, 2, np.random.default_rng(seed))
        for _ in range(12):
            references = select(fixed, replace(examples, chains=chains), instances, EXACT)
            beta = affinities(fixed, instances, references, chains)
            chains = membership_update(beta, examples.labels, kappa=0.2)
        by_age = np.array([np.mean((chains == truth)[examples.labels == a]) for a in range(20, 41)])
        assert np.median(np.maximum(by_age, 1 - by_age)) == 1
        recovered.append(by_age.min() > 0.95 or by_age.max() < 0.05)
    # Like K-means, it has local optima: the two chains can swap groups part of the way up.
    assert sum(recovered) >= 6


@pytest.mark.parametrize("seed", [0, 1])
def test_hidden_types_are_found_and_lower_the_error(seed):
    inputs, fold = hidden_types(seed=seed)
    examples = Examples.of(inputs, fold)
    seed_everything(seed)
    start = pretrain(examples, PretrainSettings(width=32, hidden=(16,), min_steps=300))

    def clustered(**settings):
        network = copy.deepcopy(start)
        chains = cluster_chains(network, examples, ChainSettings(sample=256, **settings))
        return chains, error(predictions(network, inputs, fold))

    chains, found = clustered()
    assert adjusted_rand_score(Examples.of(inputs, fold, "group").chains, chains) >= 0.8
    assert found < 0.7 * clustered(chains=1, random=True)[1]
    assert found < 0.7 * clustered(random=True)[1]


def test_where_no_feature_shows_a_type_the_chains_cost_a_little():
    # Each look is off by a random amount. The chains then part those that look older from those
    # that look younger, which nothing can tell of a new image.
    (inputs, fold), random = hidden_types(), np.random.default_rng(0)
    features = random.normal(0, 1, (len(fold), 140)).astype(np.float32)
    features[:, :32] += (fold["label"].to_numpy() + random.normal(0, 4, len(fold)))[:, None] / 3
    examples = Examples.of(inputs := replace(inputs, data=features), fold)
    seed_everything(0)
    start = pretrain(examples, PretrainSettings(width=32, hidden=(16,), min_steps=300))
    found, control = copy.deepcopy(start), copy.deepcopy(start)
    chains = cluster_chains(found, examples, ChainSettings(sample=256))
    cluster_chains(control, examples, ChainSettings(sample=256, random=True))
    offsets = 3 * features[examples.rows, :32].mean(1) - examples.labels
    assert abs(np.corrcoef(offsets, chains)[0, 1]) > 0.5
    errors = [error(predictions(network, inputs, fold)) for network in (found, control)]
    assert 0.98 < errors[0] / errors[1] < 1.1


def test_every_chain_keeps_its_share_of_every_rank():
    examples = Examples.of(*made_up(1200))
    chains = cluster_chains(comparator(), examples, ChainSettings(chains=3, kappa=0.25))
    counts = pd.crosstab(examples.labels, chains)
    assert counts.ge(counts.sum(axis=1) // 4, axis=0).all(axis=None)


def test_affinities_do_not_favour_a_chain_for_the_ranks_that_it_lacks(fixed):
    # Both chains have the same references, but the second lacks those near the images' own rank.
    examples = Examples.of(*made_up())
    fixed.name_chains(("whole", "gapped"))
    instances = extract(fixed, examples)
    whole = select(fixed, examples, instances, EXACT)
    gapped = whole[np.abs(examples.labels[whole] - 30) > 5]
    x = instances.take(np.concatenate([whole, gapped, np.flatnonzero(examples.labels == 30)]))
    references = np.arange(len(whole) + len(gapped))
    chains = (np.arange(len(x.labels)) >= len(whole)).astype(int)
    ours, literal = (
        affinities(fixed, x, references, chains, literal)[len(references) :]
        for literal in (False, True)
    )
    assert ours[:, 0] == pytest.approx(ours[:, 1], abs=1e-5)
    assert (literal[:, 1] > literal[:, 0]).all()


def test_mixed_chains_estimate_the_ranks_that_an_image_s_own_chain_lacks():
    inputs, fold = made_up(1200)
    lacking = (fold["group"] == "old") & (fold["label"] > 30)
    fold = fold[~lacking | (fold["side"] == "test")]
    network = trained("order", inputs, fold, chains="group", **QUICK)

    rows = fold[(fold["group"] == "old") & (fold["label"] > 34)]
    # The type classifier would put these images in the other chain, so it is told their own.
    types = np.tile([99.0, 0], (len(rows), 1))
    outcomes = network.outcomes(inputs, rows["row"].to_numpy())._replace(types=types)

    def error_on_lacking(mix):
        return error(predict_rows(network.card.with_changes(rule=Rule(mix=mix)), outcomes, rows))

    assert error_on_lacking(mix=False) > 5
    assert error_on_lacking(mix=True) < 2


def test_the_literal_algorithm_ends_with_chains_that_the_type_classifier_gives():
    inputs, fold = made_up(shift=3)
    network, examples = comparator(), Examples.of(inputs, fold)
    chains = cluster_chains(network, examples, ChainSettings(literal=True))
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
    refined = membership_refinement(network, extract(network, examples), truth, kappa=0)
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
