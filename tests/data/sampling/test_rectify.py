import pandas as pd

from orderlearn.data.sampling.rectify import rectify, with_crops
from orderlearn.data.sampling.settings import RectifySettings
from tests.support.manifests import manifest


def test_a_person_s_gender_goes_by_majority_and_a_tie_is_not_guessed():
    genders = ["Male", "Female", "Male", "Male", "Female"]
    given = manifest(label=30, subject=list("aaabb"), gender=genders, race="Asian")
    rows, changes = rectify(given, RectifySettings())
    assert rows["group"].tolist() == ["Asian-Male"] * 3 + ["", ""]
    assert changes.to_numpy().tolist() == [
        ["1.jpg", "gender", "Female", "Male", "majority of the person's photos"],
        ["3.jpg", "gender", "Male", "", "tie among the person's photos"],
        ["4.jpg", "gender", "Female", "", "tie among the person's photos"],
    ]


def test_copies_go_by_majority_then_by_a_close_mean_and_are_otherwise_dropped():
    given = manifest(label=[30, 30, 50, 20, 21, 20, 40, 7], digest=list("aaabbccd"))
    rows, changes = rectify(given, RectifySettings(tolerance=2))
    assert rows.loc[rows["problem"] == "", "label"].tolist() == [30, 30, 30, 21, 21, 7]
    assert changes[["image", "field"]].to_numpy().tolist() == [
        ["2.jpg", "label"],
        ["3.jpg", "label"],
        ["5.jpg", "dropped"],
        ["6.jpg", "dropped"],
    ]
    assert (changes["reason"] != "").all()


def test_ages_are_recomputed_from_the_settled_birth_date_only_on_request():
    births = ["1970-06-01", "1970-06-01", "1960-06-01"]  # a majority
    births += ["1980-01-01", "1980-12-01"]  # within a year: the mean is 16 June
    births += ["1950-01-01", "1955-01-01"]
    given = manifest(
        label=[29, 29, 39, 20, 19, 50, 45],
        subject=list("aaabbcc"),
        birth=pd.to_datetime(births),
        taken=pd.Timestamp("2000-05-01"),
    )
    assert rectify(given, RectifySettings())[1].empty
    rows, changes = rectify(given, RectifySettings(recompute_ages=True))
    assert changes[changes["field"] == "birth"][["before", "after"]].stack().tolist() == [""] * 6
    assert rows.loc[rows["problem"] == "", "label"].tolist() == [29, 29, 29, 19, 19]
    assert set(rows["problem"][5:]) == {"the person's birth dates disagree"}


def test_every_unusable_image_is_recorded_with_its_reason():
    labels = manifest(label=[1, None, 3]).drop(columns=["row", "status", "digest"])
    crops = pd.DataFrame(
        [["0.jpg", "ok", "", "a"], ["2.jpg", "unreadable", "empty file", ""]],
        columns=["image", "status", "reason", "digest"],
    )
    rows, changes = rectify(with_crops(labels, crops), RectifySettings())
    assert rows["row"].tolist() == [0, -1, 1]
    assert changes["reason"].tolist() == ["no label", "unreadable: empty file"]
