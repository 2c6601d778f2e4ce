import numpy as np

from orderlearn.order.familiarity import region_of


def kind(seed):
    """Draws features that vary mostly along a few directions, which the seed decides."""
    random = np.random.default_rng(seed)
    centre, axes = random.normal(size=200), random.normal(size=(8, 200))
    return lambda n: centre + random.normal(size=(n, 8)) @ axes + random.normal(0, 0.5, (n, 200))


def test_new_images_of_the_same_kind_are_inside_and_others_outside():
    own = kind(0)
    region = region_of(own(300), np.arange(300))
    assert region.holds(own(1000)).mean() > 0.99
    assert not region.holds(kind(1)(1000)).any()


def test_many_pictures_of_few_subjects_do_not_shut_out_new_subjects():
    random = np.random.default_rng(0)
    subjects = np.arange(200) // 20
    features = random.normal(size=(10, 200))[subjects] + random.normal(0, 0.05, (200, 200))
    assert region_of(features, subjects).holds(random.normal(size=(500, 200))).mean() > 0.99
