import copy
import math

import numpy as np
import pytest
import torch

from orderlearn import UserError
from orderlearn.methods.order import references
from orderlearn.methods.order.adapt import adapt
from orderlearn.methods.order.network import INCOMPARABLE, TernaryClassifier, comparator_loss
from orderlearn.methods.order.references import extract, select_references
from orderlearn.methods.order.scores import Instances, affinity, reliability
from orderlearn.methods.order.settings import (
    AdaptSettings,
    PretrainSettings,
    ReferenceSettings,
)
from orderlearn.methods.order.train import comparable_relations, pretrain
from orderlearn.order.rule import Rule
from orderlearn.training.examples import Examples
from orderlearn.training.loop import minimise, seed_everything
from orderlearn.training.settings import Schedule
from tests.support.features import QUICK, error, made_up, predictions


def trained(inputs, fold, chains=None, seed=0):
    seed_everything(seed)
    examples = Examples.of(inputs, fold, chains)
    network = pretrain(examples, PretrainSettings(**QUICK, chains=chains))
    select_references(network, examples, ReferenceSettings(keep=3, per_class=2, sample=None))
    return network, examples


@pytest.fixture(scope="module")
def one_chain():
    return trained(*made_up())


def log_p(comparator, x, y):
    """As in Figure 2: one concatenated pair at a time."""
    with torch.no_grad():
        return comparator.rest(comparator.first(torch.cat([x, y])).relu()).log_softmax(0)


def test_all_pairs_at_once_equal_concatenated_pairs():
    comparator, x, y = TernaryClassifier(5, (8, 4)), torch.randn(3, 5), torch.randn(4, 5)
    expected = torch.stack([torch.stack([log_p(comparator, a, b) for b in y], 1) for a in x])
    torch.testing.assert_close(comparator(x, y).log_softmax(1), expected)


def test_eq_6_by_hand():
    logits = torch.tensor([[0.5, 0.25, 0.25], [0.1, 0.1, 0.8], [0.3, 0.3, 0.4]]).log().T[None]
    loss = comparator_loss(logits, torch.tensor([[0, 2, INCOMPARABLE]]))
    assert loss.item() == pytest.approx(-(math.log(0.5) + math.log(0.8)) / 2)
    assert comparator_loss(logits, torch.full((1, 3), INCOMPARABLE)) == 0


def test_eq_7_and_the_affinity_against_a_loop(one_chain):
    network, examples = one_chain
    x, y = extract(network, examples[np.arange(9)]), extract(network, examples[np.arange(9, 14)])
    relations = network.order.relation(x.labels, y.labels)
    terms = np.array(
        [
            [
                log_p(network.comparator, x.features[i], y.features[j])[relations[i, j]]
                for j in range(5)
            ]
            for i in range(9)
        ]
    )
    np.testing.assert_allclose(reliability(network, x, y), terms.sum(0), atol=1e-4)
    beta = affinity(network, x, y, np.array([[1, 1, 1, 1, 1], [3, 1, 0, 0, 0]]))
    np.testing.assert_allclose(beta, np.c_[terms.mean(1), terms[:, :2] @ [0.75, 0.25]], atol=1e-4)


def test_eq_8_adds_the_type_classifier_s_loss():
    network, examples = trained(*made_up(120), chains="group")
    few = examples[np.arange(6)]
    x, relations = (
        extract(network, few).features,
        comparable_relations(few, few, network.order, True),
    )
    pairs = [
        (i, j) for i in range(6) for j in range(6) if i != j and few.chains[i] == few.chains[j]
    ]
    assert pairs == [tuple(pair) for pair in np.argwhere(relations != INCOMPARABLE)]
    co = -np.mean([log_p(network.comparator, x[i], x[j])[relations[i, j]] for i, j in pairs])
    types = torch.from_numpy(network.types(x)).log_softmax(1)
    ty = -np.mean([types[i, few.chains[i]] for i in range(6)])
    literal, ours = (network.loss(x, x, relations, few.chains, flag) for flag in (True, False))
    assert (literal.item(), ours.item()) == pytest.approx((co + ty, co + 0.03 * ty), abs=1e-5)
    every = comparable_relations(few, few, network.order, False)
    assert (every >= 0).sum() == len(few) * (len(few) - 1) > (relations >= 0).sum()


def test_it_learns_the_order(one_chain):
    assert error(predictions(one_chain[0], *made_up())) < 0.6


def test_the_references_are_the_most_reliable_of_each_class(one_chain):
    network, examples = one_chain
    instances, table = extract(network, examples), network.card.reference_table()
    alpha = reliability(network, instances, instances)
    for label in np.unique(examples.labels):
        best = np.sort(alpha[examples.labels == label])[::-1][:3]
        chosen = [alpha[examples.images == name][0] for name in table.images[table.labels == label]]
        np.testing.assert_allclose(chosen, best, rtol=1e-4)


def test_rounds_end_when_the_selection_stands(one_chain, monkeypatch):
    rounds = []
    monkeypatch.setattr(references, "fine_tune", lambda *arguments: rounds.append(arguments))
    select_references(copy.deepcopy(one_chain[0]), one_chain[1], ReferenceSettings(rounds=3))
    assert len(rounds) == 1


def test_one_seed_gives_one_result():
    data = made_up(200)
    first, again, other = (predictions(trained(*data, seed=s)[0], *data) for s in (0, 0, 1))
    assert first.equals(again)
    assert not first["doubt"].equals(other["doubt"])


def test_chains_are_predicted_and_never_read_from_the_test_rows():
    inputs, fold = made_up(shift=4)
    network, _ = trained(inputs, fold, chains="group")
    found = predictions(network, inputs, fold)
    assert (found["chain"] == found["group"]).mean() > 0.95
    blind = predictions(network, inputs, fold.assign(group="old"))
    assert blind["estimate"].equals(found["estimate"])
    table = network.card.reference_table()
    groups = fold.set_index("image")["group"][table.images]
    assert groups.tolist() == [network.card.chains[chain] for chain in table.chains]
    network.card = network.card.with_changes(rule=Rule(mix=False))
    old = predictions(network, inputs, fold).query("chain == 'old'")
    assert old["estimate"].equals(old["with old"])


def test_new_references_mend_a_shift_without_training(one_chain):
    network = copy.deepcopy(one_chain[0])
    inputs, fold = made_up(seed=1)
    fold["label"] += 5
    before = error(predictions(network, inputs, fold))
    examples = Examples.of(inputs, fold)
    adapt(network, examples, examples.rows, AdaptSettings(posterior=False))
    assert error(predictions(network, inputs, fold)) < 1 < 4 < before
    for ours, theirs in zip(network.parameters(), one_chain[0].parameters(), strict=True):
        assert torch.equal(ours, theirs)


def test_a_loss_that_is_not_finite_stops_training():
    layer = torch.nn.Linear(1, 1)
    with pytest.raises(UserError, match="nan"):
        minimise(lambda batch: layer.weight.sum() * math.nan, layer, 10, Schedule())


def test_reliability_is_the_same_when_candidates_come_in_parts(monkeypatch):
    examples = Examples.of(*made_up())
    network = pretrain(examples, PretrainSettings(**QUICK))
    x = Instances(network.extractor.extract(examples.inputs, examples.rows), examples.labels)
    whole = reliability(network, x, x)
    monkeypatch.setattr("orderlearn.methods.order.scores.MOST_CANDIDATES", 70)
    assert len(whole) > 140
    np.testing.assert_allclose(reliability(network, x, x), whole, rtol=1e-4)
