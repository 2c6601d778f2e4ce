import numpy as np
import pytest

from orderlearn.order.ordinality import ordinality_score, ordinality_scores


@pytest.mark.parametrize("window", [None, 1, 2, 5, 40])
def test_against_a_loop(window):
    r = np.random.default_rng(0).normal(size=(12, 4))
    r /= np.linalg.norm(r, axis=1, keepdims=True)
    pairs = [(i, j) for i in range(11) for j in range(i, 11) if window is None or j - i < window]
    ordered = sum(r[i] @ r[j] > r[i] @ r[j + 1] for i, j in pairs)
    assert ordinality_score(r, window) == pytest.approx(100 * ordered / len(pairs))


def test_ranks_along_an_arc_are_wholly_ordered():
    angles = np.linspace(0, 3, 40)
    assert set(ordinality_scores(np.stack([np.cos(angles), np.sin(angles)], 1)).values()) == {100}
