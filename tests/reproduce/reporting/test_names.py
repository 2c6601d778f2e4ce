"""A misspelt run name is an error, and is never reported as a run that is missing."""

import pytest

from orderlearn.core.errors import UserError
from orderlearn.reproduce.build import write_report
from orderlearn.reproduce.plan import Plan
from orderlearn.reproduce.results import paper
from orderlearn.reproduce.results.aggregates import Aggregates
from orderlearn.reproduce.results.lookup import Lookup, ours
from orderlearn.reproduce.results.settings import names_in_tables
from tests.reproduce.reporting.made_up import use_preset

NOTHING = Aggregates(runs={}, pairs=[], datasets={}, splits={})


def test_every_name_that_tables_may_use_is_a_run_of_a_preset(tmp_path):
    runs = {run for preset in ("public", "paper") for run in use_preset(tmp_path, preset)["runs"]}
    assert names_in_tables("utk_21_60") - runs == set()
    assert {*paper.RESULTS, *paper.CUT_RESULTS} - runs == set()


def test_a_table_cannot_ask_for_an_unknown_run(tmp_path):
    runs = Lookup(Plan(use_preset(tmp_path, "demo")), NOTHING)
    assert "has no such run" in runs.table("t", "", "ab", [ours("random_ch6")]).footnotes[0]
    with pytest.raises(LookupError, match="did you mean random_ch6"):
        runs.table("t", "", "ab", [ours("randon_ch6")])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"stand_ins": {"geometrik_10": "ch1"}}, "geometrik_10; did you mean geometric_10"),
        ({"stand_ins": {"geometric_10": "chh1"}}, "chh1 .*did you mean ch1"),
        ({"headline": ["chh1"]}, "chh1 .*did you mean ch1"),
        ({"supplement": "utk_21_6"}, "utk_21_6 .*did you mean utk_21_60"),
    ],
)
def test_a_misspelt_name_in_the_params_is_refused(tmp_path, settings, message):
    params = use_preset(tmp_path, "public") | {"report": settings}
    with pytest.raises(UserError, match=message):
        write_report(Plan(params), tmp_path / "data", tmp_path / "out")
