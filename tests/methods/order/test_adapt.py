import numpy as np
import pytest

from orderlearn.methods.order.adapt import adapt
from orderlearn.methods.order.network import OrderNetwork
from orderlearn.methods.order.settings import AdaptSettings, PretrainSettings
from orderlearn.methods.order.train import pretrain
from orderlearn.order.rule import Rule
from orderlearn.training.examples import Examples
from orderlearn.training.loop import seed_everything
from tests.support.features import QUICK, error, made_up, predictions


@pytest.fixture
def network():
    seed_everything(0)
    return pretrain(Examples.of(*made_up()), PretrainSettings(**QUICK))


def test_the_posterior_median_mends_errors_that_follow_the_look(network, tmp_path):
    inputs, fold = made_up(shift=3, seed=1)
    examples = Examples.of(inputs, fold)
    adapt(network, examples, examples.rows, AdaptSettings(posterior=False))
    by_mc = error(predictions(network, inputs, fold))
    adapt(network, examples, examples.rows, AdaptSettings())
    found = predictions(network, inputs, fold)
    assert error(found) < 0.6 * by_mc
    network.save(tmp_path)
    assert predictions(OrderNetwork.load(tmp_path), inputs, fold).equals(found)
    network.card = network.card.with_changes(rule=Rule(votes="hard"))
    assert error(predictions(network, inputs, fold)) > 0.8 * by_mc


def test_a_model_with_the_paper_s_rule_keeps_it(network):
    examples = Examples.of(*made_up(shift=3, seed=1))
    network.card = network.card.with_changes(rule=Rule(votes="hard"))
    adapt(network, examples, examples.rows, AdaptSettings())
    assert network.card.posterior is None


def test_a_subject_s_own_photos_do_not_choose_the_rule(network):
    # With labels that the features do not show, only a photo's own copy can tell its label.
    inputs, fold = made_up(seed=1)
    fold["label"] += np.random.default_rng(0).integers(0, 9, len(fold))
    twice = Examples.of(inputs, fold)[np.tile(np.arange(200), 2)]
    adapt(network, twice, np.arange(400), AdaptSettings())
    assert network.card.posterior.alike == 16
    adapt(network, twice, twice.rows, AdaptSettings())
    assert network.card.posterior is None or network.card.posterior.alike < 16


def test_the_mc_rule_takes_references_only_from_the_trained_range(network):
    # Below 20, the features run backwards, so the comparator's votes there are wrong.
    inputs, fold = made_up(1200, seed=1)
    young = fold.index % 3 == 0
    fold.loc[young, "label"] -= 20
    fold.loc[young & (fold["label"] == 20), "label"] = 0
    inputs.data[young, 0] = 60 - fold.loc[young, "label"]
    examples = Examples.of(inputs, fold)
    for _ in range(2):  # An adapted model still knows its trained range.
        adapt(network, examples, examples.rows, AdaptSettings(posterior=False))
        assert network.card.reference_table().labels.min() == 20
    assert error(predictions(network, inputs, fold).query("label >= 20")) < 0.6


def test_labels_wholly_outside_the_trained_range_are_all_used(network):
    inputs, fold = made_up(seed=1)
    examples = Examples.of(inputs, fold.assign(label=fold["label"] + 100))
    adapt(network, examples, examples.rows, AdaptSettings(posterior=False))
    assert set(network.card.reference_table().labels) == set(examples.labels)


def test_the_controls_leave_the_comparisons_out(network):
    inputs, fold = made_up(shift=3, seed=1)
    examples = Examples.of(inputs, fold)
    adapt(network, examples, examples.rows, AdaptSettings(control="prior"))
    assert set(predictions(network, inputs, fold)["estimate"]) == {np.median(examples.labels)}
    adapt(network, examples, examples.rows, AdaptSettings(control="neighbours"))
    before = predictions(network, inputs, fold)["estimate"]
    network.comparator.first.reset_parameters()
    assert predictions(network, inputs, fold)["estimate"].equals(before)
    assert before.nunique() > 10


def test_the_mc_rule_skips_the_posterior_median_s_references_beyond_the_range(network):
    inputs, fold = made_up(1200, seed=1)
    young = fold.index % 3 == 0
    fold.loc[young, "label"] -= 21
    fold["label"] = fold["label"].clip(lower=1)
    inputs.data[young, 0] += 25
    examples = Examples.of(inputs, fold)
    adapt(network, examples, examples.rows, AdaptSettings())
    assert network.card.posterior
    network.card = network.card.with_changes(rule=Rule(votes="hard"))
    assert error(predictions(network, inputs, fold).query("label >= 20")) < 0.8


def test_the_mc_rule_drops_references_that_spoil_the_estimates(network):
    # Of each rank's eight images, four look right, and the others much too old.
    inputs, fold = made_up(168, seed=1)
    fold = fold.assign(label=20.0 + fold.index // 8, side="train")
    inputs.data[:, 0] = fold["label"] + np.tile([0, 0, 0, 0, 6, 7, 8, 9], 21)
    examples = Examples.of(inputs, fold)
    adapt(network, examples, examples.rows, AdaptSettings(posterior=False))
    assert network.card.reference_table().places.max() < 2
