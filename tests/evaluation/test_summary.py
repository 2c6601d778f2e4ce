import pandas as pd
import pytest

from orderlearn.evaluation.summary import paired_difference, people, summary

ROWS = pd.DataFrame(
    {
        "side": ["test"] * 4 + ["validation"],
        "image": list("abcde"),
        "label": [20.0, 30, 40, 50, 60],
        "estimate": [20.0, 35, 34, 51, 50],
        "score": [21.0, 31, 41, 51, 0],
        "group": ["x", "x", "y", "", "y"],
        "true_chain": ["x", "x", "y", "", "y"],
    }
).assign(seed=0, subject="", digest="", chain="x", median=35.0, low=20, high=40, comparisons=9)


def test_the_summary_by_hand():
    found = summary(ROWS, 1)
    names = ["mae", "cs5", "cs", "n", "median_mae", "validation_mae", "coverage"]
    assert [found[name] for name in names] == [3, 75, 50, 4, 10, 10, 75]
    assert found["pearson"] == pytest.approx(1)
    assert found["type_accuracy"] == pytest.approx(200 / 3)
    assert [(row["key"], row["mae"]) for row in found["by_group"]] == [("x", 2.5), ("y", 6)]


def test_seeds_are_averaged_and_do_not_count_as_more_images():
    found = summary(pd.concat([ROWS, ROWS.assign(seed=1, estimate=ROWS["label"])]), 5)
    assert (found["mae"], found["mae_by_seed"], found["n"]) == (1.5, [3, 0], 4)


def test_a_paired_difference_is_sure_of_a_constant_gain():
    above = ROWS.assign(estimate=ROWS["label"] + [1, 9, 4, 20, 0])
    further = above.assign(estimate=above["estimate"] + 0.5)[::-1]
    assert paired_difference(above, further) == (-0.5, -0.5, -0.5)
    with pytest.raises(ValueError, match="same test images"):
        paired_difference(above, further[2:])


def test_the_error_is_also_given_without_the_leaked_test_images():
    flags = {"leaked_picture": ROWS["image"] == "a", "leaked_person": ROWS["image"] == "b"}
    found = summary(ROWS.assign(**flags), 1)
    assert (found["mae"], found["leaked"], found["unleaked_mae"]) == (3, 2, 3.5)
    assert summary(ROWS.assign(leaked_picture=True), 1)["unleaked_mae"] is None


def test_near_copies_are_resampled_as_one():
    rows = ROWS.assign(digest=list("vwxyz"), picture=["v", "v", "v", "v", "z"])
    assert len(set(people(rows))) == 2
