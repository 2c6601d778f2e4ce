"""Seeded property tests: any name is read rightly or left without a label, and never crashes."""

from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orderlearn.data.datasets import lists
from orderlearn.data.datasets.manifest import as_manifest
from orderlearn.data.datasets.readers import afad, fgnet, hci, morph, utkface

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
# Mostly the characters that the parsers look for, and digits of other scripts.
junk = st.text(
    st.sampled_from("0123456789_-. AaMFs\n٣²１") | st.characters(codec="utf-8"), min_size=1
)
ages, people, bits = st.integers(0, 99), st.integers(1, 999), st.integers(0, 1)


def read(reader, names):
    paths = [Path("root", name) for name in names]
    table = pd.DataFrame({"key": pd.Series(dtype=str)})
    with (
        mock.patch.object(reader, "image_files", return_value=paths),
        mock.patch.object(morph, "_read_table", return_value=table),
    ):
        return reader.read(Path("root"))


def listed(name, files):
    with TemporaryDirectory() as folder:
        for file, lines in files.items():
            Path(folder, file).write_text("\n".join(lines) + "\n")
        return lists.LISTS[name](lambda file: Path(folder, file))


@pytest.mark.parametrize("reader", [utkface, fgnet, morph, afad])
@seeded
@given(st.lists(st.lists(junk, min_size=1, max_size=3).map("/".join), max_size=8))
def test_any_name_gives_one_row_with_a_whole_label_or_none(reader, names):
    rows = as_manifest(read(reader, [f"{name}.jpg" for name in names]))
    assert len(rows) == len(names)
    assert (rows["label"].dropna() % 1 == 0).all() and (rows["label"].dropna() >= 0).all()
    assert (rows["problem"] != "").tolist() == rows["label"].isna().tolist()


@seeded
@given(ages, bits, st.integers(0, 4), st.sampled_from([".jpg.chip.jpg", " .jpg.chip.jpg", ".jpg"]))
def test_utkface_names_and_their_lists(age, gender, race, ending):
    stem = f"{age}_{gender}_{race}_20170101000000001"
    (row,) = read(utkface, [stem + ending]).itertuples()
    assert (row.label, row.gender) == (age, ("Male", "Female")[gender])
    assert row.race == ("European", "African", "Asian", "Indian", "Other")[race]
    lines = [",file,age", f"0,{stem}.jpg.chip.jpg,{age - 21}"]
    rows = listed("utk_21_60", {"utk_train.csv": lines, "utk_test.csv": lines})
    assert rows["label"].tolist() == [age, age]
    assert utkface.key(rows["filename"]).tolist() == [row.key, row.key]


@seeded
@given(st.integers(0, 4), junk.filter(lambda name: "/" not in name))
def test_hci_folders(grade, name):
    rows = read(hci, [f"decade_database/19{3 + grade}0s/{name}.jpg", f"other/{name}.jpg"])
    assert rows["label"].tolist() == [grade]


@seeded
@given(people, ages, st.sampled_from("Aa"), st.sampled_from(["", "a", "b"]))
def test_fgnet_names(person, age, letter, copy):
    (row,) = read(fgnet, [f"{person:03}{letter}{age:02}{copy}.JPG"]).itertuples()
    assert (int(row.subject), row.label) == (person, age)


@seeded
@given(people, ages, bits)
def test_afad_names_and_the_balanced_list(person, age, gender):
    (row,) = read(afad, [f"{age}/{111 + gender}/{person}-0.jpg"]).itertuples()
    assert (int(row.subject), row.label, row.gender) == (person, age, ("Male", "Female")[gender])
    lines = ["database filename id age gender race"]
    lines.append(f"afad {age}_{gender}_2_{person}-0.jpg  {age} {gender} 2")
    rows = listed("balanced", {"Balanced_train.txt": lines, "Balanced_test.txt": lines})
    assert set(afad.key(rows["filename"])) == {row.key}
    assert set(zip(rows["label"], rows["gender"], strict=True)) == {(age, row.gender)}


@seeded
@given(st.lists(st.tuples(ages, st.sampled_from("MF"), st.integers(0, 4)), min_size=1, max_size=9))
def test_morph_names_and_a_list_of_folds(entries):
    names = [f"{n:06}_0{gender}{age}.JPG" for n, (age, gender, _) in enumerate(entries)]
    images = read(morph, names)
    assert images["label"].tolist() == [age for age, _, _ in entries]
    lines = [f"Album2\\{n.lower()}\t{a}\t{f}" for n, (a, _, f) in zip(names, entries, strict=True)]
    rows = listed("morph_c", {"SettingC.txt": ["filename\tage\tfold", *lines]})
    tested = rows[rows["side"] == "test"]
    assert len(rows) == 5 * len(entries)
    assert dict(zip(morph.key(tested["filename"]), tested["fold"], strict=True)) == {
        key: fold for key, (_, _, fold) in zip(images["key"], entries, strict=True)
    }
