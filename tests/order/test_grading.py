import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from orderlearn.order.grading import Grading, cross_fitted, median_grade, steps
from orderlearn.order.metrics import calibration_error, confusion, quadratic_kappa


def noisy(count, shares, seed=0):
    """Grades, and evidence that is drawn toward the common ones, as a regression's is."""
    random = np.random.default_rng(seed)
    places = random.choice(len(shares), count, p=shares)
    scores = places.mean() + 0.55 * (places + random.normal(0, 0.4, count) - places.mean())
    return places, steps(scores, len(shares))


def test_probabilities_are_calibrated_on_new_images_and_a_rare_grade_gets_predicted():
    shares = [0.45, 0.3, 0.15, 0.07, 0.03]
    grading = Grading.fit(*noisy(600, shares)[::-1], np.arange(600), balanced=False)
    places, evidence = noisy(4000, shares, seed=1)
    p = grading(evidence)
    assert calibration_error(p.max(1), p.argmax(1) == places) < 0.04
    assert (evidence.sum(1).round() == 4).sum() == 0
    assert (median_grade(p)[0] == 4)[places == 4].mean() > 0.4


def test_balanced_evens_out_the_recall():
    places, evidence = noisy(3000, [0.95, 0.05])
    plain, even = (
        (cross_fitted(evidence, places, np.arange(3000), balanced)[places == 1, 1] > 0.5).mean()
        for balanced in (False, True)
    )
    assert plain < 0.75 < 0.83 < even


def test_the_median_grade_and_its_doubt():
    medians, doubt = median_grade(np.array([[0.4, 0.2, 0.4], [0, 0, 1]]))
    assert (medians.tolist(), doubt.tolist()) == ([1, 2], [0.4, 0])


def test_kappa_is_scikit_learn_s():
    labels, estimates = np.random.default_rng(0).choice([0, 1, 2, 5], (2, 80))
    expected = cohen_kappa_score(labels, estimates, weights="quadratic")
    assert quadratic_kappa(confusion(labels, estimates)[1]) == pytest.approx(expected)
