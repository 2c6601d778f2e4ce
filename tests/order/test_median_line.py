import numpy as np

from orderlearn.order.median_line import MedianLine, held_out_medians


def test_the_line_finds_the_median_of_skewed_errors():
    random = np.random.default_rng(0)
    means = random.uniform(10, 50, 2000)
    labels = means * random.exponential(size=2000)  # Its median is ln 2 times its mean.
    found = MedianLine.fit(means, labels)(np.array([15.0, 30, 45]))
    np.testing.assert_allclose(found, np.log(2) * np.array([15, 30, 45]), rtol=0.15)
    assert held_out_medians(means, labels, np.arange(2000)) is not None


def test_it_is_left_out_where_it_does_not_help_or_images_are_few():
    means = np.random.default_rng(0).uniform(10, 50, 300)
    assert held_out_medians(means, means, np.arange(300)) is None
    assert held_out_medians(means[:50], means[:50] / 2, np.arange(50)) is None
