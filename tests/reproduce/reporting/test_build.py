import json
import re

import pandas as pd
import pytest

from orderlearn.reproduce.results import paper
from tests.report.made_up import result, table
from tests.reproduce.reporting.made_up import contents, report

pytestmark = pytest.mark.slow

GROUPS = ("African-Male", "Asian-Female")
CHAINS = ("chain 1", "chain 2")


def row(rows, **wanted):
    (found,) = (row for row in rows if wanted.items() <= row.items())
    return found


@pytest.mark.parametrize("preset", ["demo", "public", "paper"])
def test_every_output_exists_before_any_run(tmp_path, preset):
    out = report(tmp_path, {}, preset)
    names = {"index.html", "metrics.json", "aggregates.json", "tables", "figures", "curves"}
    assert {path.name for path in out.iterdir()} == {*names, "predictions", "pictures", "pdf"}
    assert not [*(out / "tables").iterdir()]
    assert f"make repro PRESET={preset} STUDY=" in (out / "index.html").read_text("utf-8")


def test_one_study_alone(tmp_path):
    leaky = {"leaked_picture": lambda rows: rows.index < 5}
    errors = [0] * 5 + [4] * 15
    results = {"utk_21_60": result(errors, rows=leaky)}
    out = report(tmp_path, results)

    metrics = json.loads((out / "metrics.json").read_text())
    assert list(metrics) == ["utk_21_60"]
    assert {"mae": 3, "cs5": 100, "n": 20, "seeds": 2}.items() <= metrics["utk_21_60"].items()
    predictions = pd.read_csv(out / "predictions" / "utk_21_60.csv")
    assert list(predictions)[:3] == ["image", "label", "estimate"]
    assert (predictions["estimate"] - predictions["label"]).mean() == 3
    leaks = row(table(out, "audit_leaks"), Test="UTKFace, the standard 21–60 split")
    assert [leaks[key] for key in ("Leaked", "MAE: Without them")] == ["5", "4.0"]
    assert row(table(out, "audit_labels"), Reason="no_face")["Images"] == "3"

    (headline,) = table(out, "headline")
    assert (headline["Ours: MAE"], headline["Published: MAE"]) == ("3.0", "4.37")
    assert not [*out.glob("tables/table_*")]
    page = (out / "index.html").read_text("utf-8")
    assert page.lower().count("not run") == 1 and "STUDY=utk,chains,kappa," in page
    files = contents(out)
    assert not [name for name in files if name != "aggregates.json" and b"ynthetic" in files[name]]
    assert contents(report(tmp_path, results)) == files


def test_the_papers_tables_hold_the_planted_errors(tmp_path):
    results = {
        "ch1": result(2, groups=GROUPS),
        "ch6": result(1, groups=GROUPS, chains=GROUPS),
        "kappa_10": result(1, groups=GROUPS, chains=CHAINS),
        "fgnet_mv": result([9] * 4 + [1] * 4, labels=(5, 30)),
    }
    out = report(tmp_path, results)
    ch1 = row(table(out, "table_3"), Method="Order learning, supervised", Chains="1CH")
    assert (ch1["Ours: MAE"], ch1["Published: MAE"]) == ("2.0", "4.23")
    assert re.search("data differ.*encoder differs", table(out, "table_3")[0]["notes"])
    cross = row(table(out, "table_4"), References="Asian-Female", Source="Ours")
    assert (cross["Test chain: Af-M"], cross["Test chain: As-F"]) == ("4.0", "1.0")
    assert [r["Ours: Other chain"] for r in table(out, "cross_chain_bias")] == ["-4.0", "3.0"]
    mv = row(table(out, "table_6"), Method="MV", Source="Ours")
    assert (mv["All test images: MAE"], mv["Labels 15 to 69: MAE"]) == ("5.0", "1.0")
    assert row(table(out, "table_8"), τ="0.10")["Ours: MAE"] == "2.0"
    assert "ch1 for geometric_10" in table(out, "table_8")[0]["notes"]
    assert table(out, "table_9")[0]["1CH: MAE"] == "3.0"
    figures = {path.stem for path in (out / "figures").iterdir()}
    assert figures == {"cs_curves", *(f"figure_{n}" for n in (3, 5, 6))}
    assert {path.stem for path in (out / "pdf").iterdir()} == figures
    assert (out / "pdf/figure_6.pdf").read_bytes().startswith(b"%PDF")
    # What shows a face is not pushed, and so must not be inside the page.
    assert {path.stem for path in (out / "pictures").iterdir()} == {f"figure_{n}" for n in "489"}
    assert (out / "index.html").read_text("utf-8").count("data:image/png") == len(figures)


def test_the_papers_own_setup_is_not_said_to_differ(tmp_path):
    encoder = {"encoder": "timm/vgg16.tv_in1k", "trained": True}
    setup = {"alignment": {"faces": True}, "encoder": encoder}
    ch1 = result(preprocessing=setup, rule={"votes": "hard", "two_step": True})
    assert "differ" not in table(report(tmp_path, {"ch1": ch1}, "paper"), "table_3")[0]["notes"]


def test_verdicts_follow_the_numbers(tmp_path):
    results = {
        "ch1": result(2),
        "ch2": result(1),
        "ch3": result(3),
        "unsupervised_ch6": result([1, 3] * 10),
        "mv_ch1": result(labels=(20, 30)),
        "ch1_hard": result(2),
        "ch1_two_step": result(2),
    }
    claims = table(report(tmp_path, results), "claims")

    def claim(a, b):
        found = row(claims, A=a, B=b)
        return found["Verdict"], found["MAE of A − MAE of B: Ours"]

    one = "Order learning (1CH)"
    assert claim("Order learning (2CH)", one) == ("holds", "-1.0")
    assert claim("Order learning (3CH)", one) == ("fails", "1.0")
    assert claim("Order learning (unsupervised 6CH)", one) == ("undecided", "0.0")
    assert claim("Hard votes in two steps", "Hard votes") == ("holds", "0.0")
    assert "MV (1CH)" not in {row["B"] for row in claims}  # They share no test images.
    tally = row(table(tmp_path / "reports/public", "claims_tally"), Claim="Chains beat 1CH")
    assert list(tally.values())[1:] == ["1", "1", "1"]
    assert claims[0]["MAE of A − MAE of B: Published"] == "-0.05"


def test_synthetic_data_is_marked_on_every_output(tmp_path):
    results = {"ch6": result(groups=GROUPS, chains=GROUPS, synthetic=True)}
    marked = contents(report(tmp_path / "a", results, "demo"))
    real = contents(report(tmp_path / "b", {"ch6": result(groups=GROUPS, chains=GROUPS)}, "demo"))
    for name, content in marked.items():
        assert (
            content != real[name] if name.endswith((".png", ".pdf")) else b"synthetic" in content
        ), name
    assert json.loads(marked["metrics.json"])["ch6"]["synthetic"] is True
    assert "The preset demo has no such run." in marked["tables/table_9.md"].decode()


@pytest.mark.parametrize(
    "own",
    [
        {"labels": (0, 1, 2), "grades": ("=mild", r"$\bad$", "<b>")},
        {"labels": (-2.5, -0.25, 0.75)},
    ],
)
def test_a_users_own_labels_under_the_papers_names(tmp_path, own):
    groups = (r"$\x$", "=<b>")
    results = {
        "ch6": result(0.5, faces=False, groups=groups, chains=groups, **own),
        "kappa_10": result(0.5, faces=False, groups=groups, chains=CHAINS, **own),
        "fgnet_mv": result(0.5, faces=False, **own),
    }
    out = report(tmp_path, results)
    page = re.sub('src="[^"]*"', "", (out / "index.html").read_text())
    assert "<b>" not in page
    assert not re.search(r"\b(years?|ages?|older)\b", page.replace("no age pretraining", ""), re.I)
    assert [r["Group"] for r in table(out, "ch6_by_group")] == [r"$\x$", "'=<b>"]


def test_only_the_runs_of_table_6_are_scored_on_fgnets_ages(tmp_path):
    out = report(tmp_path, {"mv_ch1": result(), "old_prints_mv": result()}, "demo")
    runs = json.loads((out / "aggregates.json").read_text("utf-8"))["runs"]
    assert (runs["mv_ch1"]["cut"], runs["old_prints_mv"]["cut"]) == (None, {"mae": 1, "cs": 100})


def test_the_published_table_1_adds_up_to_the_papers_totals():
    totals = {"African": (6069, 6317), "Asian": (6168, 6217), "European": (6339, 6039)}
    for race, expected in totals.items():
        cells = [both for (_, other), both in paper.COMPOSITION.items() if other == race]
        assert tuple(sum(both[gender][0] for both in cells) for gender in (0, 1)) == expected
