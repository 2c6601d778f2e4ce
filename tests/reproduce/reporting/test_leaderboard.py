import pytest
from ruamel.yaml import YAML

from tests.report.made_up import result, table
from tests.reproduce.reporting.made_up import report, use_preset

pytestmark = pytest.mark.slow


def board(out, name="leaderboard"):
    columns = "Method", "MAE", "MAE − order learning's"
    return [tuple(row[column] for column in columns) for row in table(out, name)]


def test_each_method_on_the_split_is_listed_once_even_if_it_is_new(tmp_path):
    results = {
        "utk_21_60": result(2),
        "utk_21_60_mv": result(1, method="coral", label="coral"),
        "utk_21_60_l2rclip": result(3, method="l2rclip"),
        "utk_21_60_mlp": result(0, method="l2rclip"),
        "dex": result(0, method="dex"),  # on another split
    }
    assert board(report(tmp_path, results)) == [
        ("coral", "1.0", "-1.0"),
        ("Order learning", "2.0", ""),
        ("L2RCLIP", "3.0", "1.0"),
    ]


def test_another_split_is_shown_while_the_supplements_has_no_results(tmp_path):
    out = report(tmp_path, {"dex": result(1, method="dex")})
    assert board(out) == [("DEX", "1.0", "")]


def test_a_users_own_runs_get_a_leaderboard(tmp_path):
    params = use_preset(tmp_path, "demo")
    entries = {
        "collect": {"mine": {"folder": "my-data"}},
        "align": {"mine": {"faces": False}},
        "sample": {"mine": {"dataset": "mine"}},
        "embed": {"mine": {"dataset": "mine", "encoder": "small"}},
        "comparators": {"mine": {"features": "mine", "split": "mine"}},
        "baselines": {"other": {"features": "mine", "split": "mine"}},
        "runs": {name: {"study": "mine", "model": name} for name in ("mine", "other")},
    }
    params |= {section: params[section] | added for section, added in entries.items()}
    YAML().dump(params, tmp_path / "params.yaml")
    results = {"mine": result(2), "other": result(1, method="mv")}
    expected = [("MV", "1.0", "-1.0"), ("Order learning", "2.0", "")]
    out = report(tmp_path, results, "demo")
    assert board(out) == expected
    page = (out / "index.html").read_text("utf-8")
    assert "Published" not in page and "Table " not in page and "claim" not in page
    out = report(tmp_path, results | {"ch1": result(4)}, "demo")
    assert board(out) == [("Order learning", "4.0", "")]
    assert board(out, "leaderboard_mine") == expected
