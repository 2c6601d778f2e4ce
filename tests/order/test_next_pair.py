import numpy as np
import pytest
from scipy.stats import kendalltau, spearmanr

from orderlearn.order.bradley_terry import Prior, fit_scores
from orderlearn.order.next_pair import next_pair, share_in_order
from orderlearn.order.votes import Votes
from tests.support.votes import drawn_votes


def test_every_pair_comes_once_before_any_comes_again():
    random, answers = np.random.default_rng(0), []
    for _ in range(12):
        scores = fit_scores(np.zeros((6, 0)), Votes.of(answers), Prior())
        answers.append((*next_pair(scores, np.arange(4), Votes.of(answers), random), 0))
    pairs = [frozenset(answer[:2]) for answer in answers]
    assert len(set(pairs[:6])) == len(set(pairs[6:])) == 6
    assert all(len(pair) == 2 and pair <= {0, 1, 2, 3} for pair in pairs)


def test_the_pending_images_are_avoided_if_there_are_others():
    scores, random = fit_scores(np.zeros((4, 0)), Votes(), Prior()), np.random.default_rng(0)
    assert set(next_pair(scores, np.arange(4), Votes(), random, [0, 2])) == {1, 3}
    assert set(next_pair(scores, np.arange(2), Votes(), random, [0, 1])) == {0, 1}


def test_chosen_pairs_teach_more_than_random_ones():
    gains, prior = [], Prior(2, 1)
    for seed in range(5):
        random, answers = np.random.default_rng(seed), []
        x = random.normal(size=(40, 8))
        truth = 3 * x[:, 0] + 2 * random.normal(size=40)
        for _ in range(80):
            votes = Votes.of(answers)
            a, b = next_pair(fit_scores(x, votes, prior), np.arange(40), votes, random)
            answers.append((a, b, 0 if truth[a] > truth[b] else 2))
        both = Votes.of(answers), drawn_votes(100 * truth, 80, random)
        chosen, drawn = (spearmanr(fit_scores(x, v, prior).mean, truth)[0] for v in both)
        gains.append(chosen - drawn)
    assert np.mean(gains) > 0.03


def test_the_share_in_order_starts_at_a_half_and_follows_the_truth():
    random, images = np.random.default_rng(0), np.arange(200)
    truth, x = random.normal(size=200), np.zeros((200, 0))
    assert share_in_order(fit_scores(x, Votes(), Prior()), images) == 0.5
    scores = fit_scores(x, drawn_votes(truth, 2000, random), Prior(own=1))
    really = (1 + kendalltau(scores.mean, truth)[0]) / 2
    assert share_in_order(scores, images) == pytest.approx(really, abs=0.04)
