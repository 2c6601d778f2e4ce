import numpy as np
import pandas as pd
import pytest

from orderlearn.api.labelled import refuse_missing_codes
from orderlearn.core.errors import UserError
from orderlearn.data.own_data.missing_codes import missing_codes

GRADES = [0, 1, 2, 3, 4] * 20
ADULTS = list(range(21, 61)) * 5
AGES = np.clip(np.random.default_rng(0).gamma(3, 11, 300).round(), 0, 95).tolist()


def rows(labels):
    places = [f"line {number}" for number in range(2, len(labels) + 2)]
    return pd.DataFrame({"label": np.array(labels, float), "place": places})


@pytest.mark.parametrize(
    ("real", "codes"),
    [
        *((GRADES, codes) for codes in ([-1], [9], [99], [-99, 99], [99, 999, -1], [500])),
        (GRADES[:12], [99] * 20),
        ([-2, -1, 0, 1, 2] * 5, [-99, 99]),
        ([0.2, 0.5, 0.7, 0.9], [-1]),
        (ADULTS, [99]),
        *((AGES, codes) for codes in ([-1], [999], [-99, 99], [1987, 2003], [99] * 12)),
        (AGES[:12], [1987]),
        (list(range(1930, 1980, 10)) * 9, [0]),
    ],
)
def test_codes_are_found(real, codes):
    labels = np.array(real + codes, float)
    assert labels[missing_codes(labels)].tolist() == codes


@pytest.mark.parametrize(
    "labels",
    [
        [*AGES, 99],
        [*AGES[:30], 99],
        [*AGES[:30], 116],
        [-2, -1, 0, 1, 2] * 20,
        [-1, 0, 1] * 20,
        [-1, 1] * 20,
        [0, 99] * 20,
        [1, 3, 5, 7, 9] * 20,
        [1, 10, 100, 1000] * 20,
        [9, 19, 29, 49, 99, 199, 999] * 20,
        list(range(101)) * 3,
        list(range(100)) * 3,
        [1e12 + age for age in AGES],
        [3] * 5,
    ],
)
def test_real_labels_pass(labels):
    assert not missing_codes(np.array(labels, float)).any()


@pytest.mark.parametrize("count", [30, 100, 300])
def test_skewed_labels_pass(count):
    random = np.random.default_rng(count)
    for _ in range(10):
        growth = (1.12 ** random.choice(AGES, count)).round(2)
        for labels in (growth, random.lognormal(3, 2, count), random.pareto(0.8, count)):
            assert not missing_codes(labels).any()


def test_the_message_names_the_lines_and_the_way_out(capsys):
    with pytest.raises(UserError, match=r"0 to 4: -99 \(line 2\), 99 \(line 3, line 4\).*outliers"):
        refuse_missing_codes(rows([-99, 99, 99, *GRADES]))
    refuse_missing_codes(rows([99, *GRADES]), keep_outliers=True)
    assert "99 (line 2)" in capsys.readouterr().err


def test_a_face_has_no_age_of_150():
    refuse_missing_codes(rows([150, *AGES]))
    with pytest.raises(UserError, match=r"150 \(line 2\)"):
        refuse_missing_codes(rows([150, *AGES]), faces=True)
