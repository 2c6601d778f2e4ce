import numpy as np
import pytest

from orderlearn.order.conformal import conformal_interval, conformal_radii
from orderlearn.order.ranks import nearest_rank, ranks_of


def intervals(labels, estimates, doubt, held_out):
    """Calibrated on the first images, and applied to the rest."""
    ranks, first, rest = ranks_of(labels), slice(held_out), slice(held_out, None)
    radii = conformal_radii(
        labels[first], estimates[first], doubt[first], np.arange(held_out), ranks
    )
    low, high = conformal_interval(estimates[rest], doubt[rest], radii, ranks)
    return (low <= labels[rest]) & (labels[rest] <= high), high - low


def test_intervals_cover_nine_in_ten():
    random = np.random.default_rng(0)
    doubt, labels = random.uniform(0.05, 0.3, 20_000), random.uniform(0, 100, 20_000)
    estimates = (labels + random.normal(size=20_000) * 30 * doubt).clip(0, 100)
    covered, _ = intervals(labels, estimates, doubt, 1000)
    assert covered.mean() == pytest.approx(0.91, abs=0.02)


def test_rare_grades_are_covered_too():
    random = np.random.default_rng(0)
    labels = random.choice(5, 20_000, p=[0.05, 0.2, 0.5, 0.2, 0.05]).astype(float)
    # As any model does, this one leans toward the common grades.
    estimates = (2 + 0.45 * (labels - 2) + random.normal(0, 0.35, 20_000)).round().clip(0, 4)
    covered, widths = intervals(labels, estimates, np.ones(20_000), 2000)
    assert all(covered[labels[2000:] == grade].mean() > 0.87 for grade in range(5))
    assert widths.min() < 4


def test_intervals_of_skewed_labels_grow_with_the_label():
    random = np.random.default_rng(0)
    labels = random.lognormal(0, 2, 5000)
    ranks = ranks_of(labels)
    estimates = ranks[nearest_rank(labels * random.lognormal(0, 0.3, 5000), ranks)]
    covered, widths = intervals(labels, estimates, np.ones(5000), 1000)
    small = labels[1000:] < 1
    assert min(covered[small].mean(), covered[~small].mean()) > 0.87
    assert 5 * np.median(widths[small]) < np.median(widths[~small])


def test_many_images_of_few_subjects_count_as_few():
    errors, zeros, ranks = np.arange(100.0), np.zeros(100), np.arange(100.0)
    (each,) = conformal_radii(errors, zeros, zeros + 0.98, np.arange(100), ranks)
    (grouped,) = conformal_radii(errors, zeros, zeros + 0.98, np.arange(100) // 10, ranks)
    assert (each, grouped) == (90, 99)


def test_too_few_errors_give_the_whole_range():
    ones, ranks = np.ones(8), np.arange(1.0, 6)
    assert conformal_radii(ones, ones, ones, np.arange(8), ranks) == ()
    assert conformal_interval(np.array([3.0]), np.ones(1), (), ranks) == (1, 5)
