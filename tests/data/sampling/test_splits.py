import numpy as np
import pandas as pd
import pytest

from orderlearn import UserError
from orderlearn.data.sampling.rectify import rectify
from orderlearn.data.sampling.settings import RectifySettings, SplitSettings
from orderlearn.data.sampling.splits import split
from tests.support.manifests import manifest


def sample(given, lists=None, **settings):
    repairs = RectifySettings(tolerance=2)
    return split(given, rectify(given, repairs)[0], lists, SplitSettings(**settings), repairs)[0]


def people(count=300):
    random = np.random.default_rng(0)
    digests, labels = np.arange(count), random.integers(10, 70, count)
    digests[-20:], labels[-20:] = digests[:20], labels[:20]
    subjects = random.integers(0, count // 2, count).astype(str)
    return manifest(label=labels, subject=subjects, digest=digests.astype(str))


def listing(given, sides):
    rows = given.iloc[: len(sides)]
    return rows[["image", "label"]].assign(list="x", fold=0, side=sides, gender=None, race=None)


@pytest.mark.parametrize("folds", [1, 4, "subject"])
def test_a_person_and_a_picture_s_copies_stay_on_one_side(folds):
    rows = sample(people(90), folds=folds)
    for key in ("subject", "digest"):
        assert rows.groupby(["fold", key])["side"].nunique().max() == 1
    assert not rows[["leaked_person", "leaked_picture"]].any(axis=None)
    if folds != 1:
        assert sorted(rows.loc[rows["side"] == "test", "row"]) == list(range(90))


def test_a_person_with_no_label_in_range_has_no_fold():
    given = manifest(label=[5, 6, 20, 21, 30, 31, 40, 41], subject=list("aabbccdd"))
    rows = sample(given, folds="subject", validation=0, labels=(20, 60))
    assert rows[rows["side"] == "test"]["fold"].tolist() == [0, 0, 1, 1, 2, 2]
    assert set(rows["fold"]) == {0, 1, 2}


def test_the_shares_are_as_asked_and_the_seed_decides_ties():
    given = manifest(label=np.arange(1000) % 5)
    rows = sample(given)
    assert rows["side"].value_counts().to_dict() == {"train": 720, "test": 200, "validation": 80}
    assert set(rows[rows["side"] == "test"]["label"].value_counts()) == {40}
    assert rows.equals(sample(given)) and not rows.equals(sample(given, seed=1))


def test_a_random_split_leaks_and_says_so():
    rows = sample(people(), exclusive=False)
    test, rest = rows[rows["side"] == "test"], rows[rows["side"] != "test"]
    assert rows["leaked_person"].sum() == test["subject"].isin(rest["subject"]).sum() > 0


def test_a_published_split_is_whole_and_its_test_rows_neither_change_nor_vote():
    given = manifest(
        label=[30, 50, 20, 40, 25, 50, 50, 33, 60],
        digest=list("abccdaaef"),
        status=["ok"] * 7 + ["no_face", "ok"],
        problem=[""] * 7 + ["no_face", ""],
    )
    rows = sample(given, listing(given, ["train"] * 5 + ["test"] * 3), published="x", validation=0)
    assert rows["label"].tolist() == given["label"][:8].tolist()
    assert rows["leaked_picture"].tolist() == [False] * 5 + [True, True, False]


def test_a_published_list_s_groups_stand_and_a_missed_face_still_trains():
    status = ["ok", "ok", "no_face", "unreadable", "ok"]
    problems = [s.replace("ok", "") for s in status]
    given = manifest(label=range(5), subject=list("aaabc"), status=status, problem=problems)
    genders = ["Male", "Male", "Female", "Male", "Male"]
    lists = listing(given, ["train"] * 4 + ["test"]).assign(gender=genders, race="Asian")
    rows = sample(given, lists, published="x", validation=0)
    assert rows["row"].tolist() == [0, 1, 2, 4]
    assert rows["group"].tolist() == ["Asian-Male", "Asian-Male", "Asian-Female", "Asian-Male"]


def test_test_labels_decide_nothing_about_the_other_sides():
    given = people().assign(gender="Male", race=["Asian", "African"] * 150)
    sides = ["train"] * 150 + ["test"] * 50
    shuffled = given.copy()
    shuffled.loc[150:199, "label"] = given["label"][150:200].to_numpy()[::-1]
    for options in ({}, {"extend": True, "balanced": True}):
        first, second = (
            sample(rows, listing(rows, sides), published="x", **options).query("side != 'test'")
            for rows in (given, shuffled)
        )
        assert first.reset_index(drop=True).equals(second.reset_index(drop=True))


def test_an_extended_split_keeps_the_listed_sides_and_drops_the_leaks():
    given = people()
    lists = listing(given, ["train"] * 150 + ["test"] * 50)
    whole, extended = (sample(given, lists, published="x", extend=e) for e in (False, True))
    both = whole.merge(extended, on="image")
    assert (both["side_x"] == both["side_y"]).all()
    assert set(whole.query("side == 'test'")["image"]) < set(
        extended.query("side == 'test'")["image"]
    )
    assert whole["leaked_person"].any() and not extended["leaked_person"].any()


def test_the_balanced_set_has_equal_groups_and_even_ages():
    labels = [20] * 50 + [30] * 50 + [40] * 2 + [20] * 9 + [30] * 3 + [90] * 5 + [20] * 7
    genders = ["Male"] * 102 + ["Female"] * 17 + [""] * 7
    given = manifest(label=labels, gender=genders, race="Asian")
    rows = sample(given, balanced=True, labels=(15, 80), test=0, validation=0)
    assert rows.groupby(["gender", "label"]).size().to_dict() == {
        ("Female", 20): 9,
        ("Female", 30): 3,
        ("Male", 20): 5,
        ("Male", 30): 5,
        ("Male", 40): 2,
    }


def test_a_split_column_is_followed_and_blank_rows_join_their_subject():
    sides = pd.Series(["test", "", *["train"] * 20, *[""] * 8])
    rows = sample(manifest(label=range(30), split=sides, subject=["a", "a", *[""] * 28]))
    assert rows.loc[rows["side"] == "test", "row"].tolist() == [0, 1]
    assert (rows["side"] == "validation").sum() == 3


def test_splits_that_cannot_be_made_say_why():
    with pytest.raises(UserError, match="subject of every image"):
        sample(manifest(label=[1, 2, 3]), folds="subject")
    with pytest.raises(UserError, match="two different labels"):
        sample(manifest(label=[1] * 9))
    with pytest.raises(UserError, match="group is known"):
        sample(manifest(label=range(20)), balanced=True)
