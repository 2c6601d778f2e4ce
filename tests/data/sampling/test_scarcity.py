import numpy as np
import pytest

from orderlearn.data.sampling.scarcity import thin
from orderlearn.data.sampling.settings import SplitSettings
from tests.support.manifests import manifest

SIZES = [3, 50, 20, 40, 1]
ROWS = manifest(label=[*np.repeat(range(5), SIZES), 1, 1, 3]).assign(
    fold=0, side=["train"] * sum(SIZES) + ["validation", "test", "test"]
)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"shots": 4}, [3, 4, 4, 4, 1]),
        ({"shift": {"ranks": 2, "lose": 90}}, [3, 5, 20, 4, 1]),
        ({"shift": {"ranks": 40, "of": 62, "lose": 80}}, [3, 10, 4, 8, 1]),
        ({"shift": {"ranks": 9, "lose": 100}}, [1, 1, 1, 1, 1]),
    ],
)
def test_the_training_side_alone_is_thinned(settings, expected):
    kept = thin(ROWS, SplitSettings(**settings))
    assert kept[kept["side"] == "train"].groupby("label").size().tolist() == expected
    assert kept["image"][-3:].equals(ROWS["image"][-3:])


def test_fewer_shots_are_among_more_and_the_seed_draws_them():
    def images(**settings):
        return set(thin(ROWS, SplitSettings(**settings))["image"])

    assert images(shots=2) < images(shots=8) != images(shots=8, seed=1)
