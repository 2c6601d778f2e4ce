import numpy as np
import pytest

from orderlearn.order.ordinality import ordinality_scores


@pytest.mark.parametrize("k", [2, 4, 8, 16, 32])
def test_the_local_score_is_the_supplement_s_formula(k):
    r = np.random.default_rng(0).normal(size=(40, 4))
    r /= np.linalg.norm(r, axis=1, keepdims=True)
    ordered = sum(r[i] @ r[j] > r[i] @ r[j + 1] for i in range(k) for j in range(i, k - 1))
    assert ordinality_scores(r)[str(k)] == pytest.approx(100 * ordered / (k * (k - 1) / 2))


def test_a_window_wider_than_the_ranks_has_no_score():
    assert list(ordinality_scores(np.eye(5))) == ["all", "2", "4"]


def test_ranks_along_an_arc_are_wholly_ordered():
    angles = np.linspace(0, 3, 40)
    assert set(ordinality_scores(np.stack([np.cos(angles), np.sin(angles)], 1)).values()) == {100}
