import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.stats import spearmanr

from orderlearn.order.bradley_terry import (
    USUAL_THRESHOLD,
    Prior,
    fit_scores,
    likeliest_components,
    likeliest_prior,
    plain_scores,
    probabilities,
)
from orderlearn.order.calibration import Calibration
from orderlearn.order.components import principal_components
from orderlearn.order.votes import Votes, votes_from_labels
from tests.support.votes import drawn_votes


def test_the_mode_is_that_of_a_naive_likelihood():
    random, prior = np.random.default_rng(0), Prior(1.2, 0.4)
    x, start = random.normal(size=(8, 2)), random.normal(size=8)
    votes = drawn_votes(x[:, 0], 60, random, threshold=0.5)

    def loss(values):
        weights, own, threshold = values[:2], values[2:10], USUAL_THRESHOLD * np.exp(values[10])
        scores = start + x @ weights + own
        total = (values**2 / np.r_[prior.of_weights(x), [prior.own] * 8, 1] ** 2).sum() / 2
        for first, second, counts in zip(*votes, strict=True):
            total -= counts @ np.log(probabilities(scores[first] - scores[second], threshold))
        return total

    best, found = minimize(loss, np.zeros(11)).x, fit_scores(x, votes, prior, start)
    assert found.mean == pytest.approx(start + x @ best[:2] + best[2:10], abs=0.01)
    assert found.threshold == pytest.approx(USUAL_THRESHOLD * np.exp(best[10]), abs=0.01)


def test_a_circle_and_a_contradiction_give_equal_scores():
    votes = Votes.of([(0, 1, 0), (1, 2, 0), (2, 0, 0), (3, 4, 0), (3, 4, 2)])
    assert plain_scores(votes, 5) == pytest.approx(np.zeros(5), abs=1e-3)


def test_features_order_a_graph_of_separate_pairs():
    random = np.random.default_rng(0)
    x = random.normal(size=(400, 5))
    votes = Votes.of([(i, i + 200, 0 if x[i, 0] > x[i + 200, 0] else 2) for i in range(200)])
    assert spearmanr(fit_scores(x, votes, likeliest_prior(x, votes)).mean, x[:, 0])[0] > 0.95
    assert spearmanr(plain_scores(votes, 400), x[:, 0])[0] < 0.7


def test_the_likeliest_prior_tells_whether_the_features_matter():
    random = np.random.default_rng(0)
    x, other = random.normal(size=(100, 10)), random.normal(size=100)
    read, unread = (likeliest_prior(x, drawn_votes(s, 3000, random)) for s in (x[:, 0], other))
    assert read.features > 3 * read.own
    assert unread.own == pytest.approx(1, abs=0.2)
    assert unread.features < unread.own / 2


@pytest.mark.parametrize("telling", [slice(20), slice(-20, None)])
def test_the_votes_choose_between_shallow_and_deep_features(telling):
    random = np.random.default_rng(0)
    features = random.normal(size=(60, 100))
    votes = drawn_votes(features[:, telling].sum(1) / 4, 2000, random)
    variances = likeliest_components(features, votes, 60).standardise(features).var(0)
    assert variances[telling].sum() > 0.4


@pytest.mark.parametrize("answers", [[], [(0, 1, 1)] * 50, [(0, 1, 0)] * 50])
def test_no_votes_only_ties_and_only_wins_stay_finite(answers):
    scores = fit_scores(np.eye(3) - 1 / 3, Votes.of(answers), Prior())
    assert all(np.isfinite(part).all() for part in scores)


def test_votes_are_right_in_either_direction_and_ties_do_not_count():
    votes = Votes.of([(0, 1, 0), (1, 0, 2), (1, 0, 0), (0, 1, 1), (0, 2, 0)])
    assert votes.right(np.array([2.0, 1, 2])).tolist() == [2.5, 4]


def test_labels_imply_votes_among_labelled_images_alone():
    labels = np.array([3, np.nan, 1, 2, 2])
    votes = votes_from_labels(labels, 5, np.random.default_rng(0))
    right, count = votes.right(labels)
    assert right == count > 10
    assert 1 not in {*votes.first, *votes.second}


def test_components_keep_the_distances_between_few_images():
    features = np.random.default_rng(0).normal(size=(6, 50))
    components = principal_components(features, 256)
    x, standard = components.project(features), components.standardise(features)
    assert x.shape == (6, 5)
    assert x @ x.T == pytest.approx(standard @ standard.T, abs=1e-4)


def test_a_calibration_follows_skewed_labels_and_rises_beyond_them():
    scores = np.random.default_rng(0).normal(size=300)
    on_scale = Calibration.of(scores, np.exp(2 * scores), scores)
    assert on_scale(np.array([-1, 0, 1])) == pytest.approx(np.exp([-2, 0, 2]), rel=0.25)
    assert (np.diff(on_scale(np.linspace(-9, 9, 50))) > 0).all()


def test_a_calibration_leaves_skewed_scores_straight_if_the_labels_follow_them():
    scores, new = np.random.default_rng(0).exponential(size=50), np.arange(9)
    assert Calibration.of(scores, 3 * scores + 1, scores)(new) == pytest.approx(
        3 * new + 1, abs=0.1
    )


def test_a_calibration_learns_from_unlabelled_scores_which_labels_are_common():
    random, even = np.random.default_rng(0), np.arange(40.0)
    common = np.minimum(random.exponential(8, 2000), 39).round()
    few, many = (labels / 10 + random.normal(0, 0.7, len(labels)) for labels in (even, common))
    blind, informed = (Calibration.of(few, even, seen)(many).clip(0, 39) for seen in (few, many))
    assert np.abs(informed - common).mean() < 0.9 * np.abs(blind - common).mean()


@pytest.mark.parametrize("labels", [[0, 1, 1, 1], [5, 3, 2, 1], [1e9, 0, 1e-9, 7]])
@pytest.mark.parametrize("scores", [[0, 0, 0, 0], [-9, 0, 1, 90]])
def test_a_calibration_rises_whatever_it_is_given(scores, labels):
    on_scale = Calibration.of(np.array(scores, float), np.array(labels, float), np.zeros(3))
    assert (np.diff(on_scale(np.linspace(-9, 9, 50))) > 0).all()
