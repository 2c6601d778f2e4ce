import csv
import io
import shutil
import sys

import pytest
from click.testing import CliRunner

from orderlearn.cli import main
from tests.support.own_data import GRADES
from tests.support.projects import ROOT, command


def run(*words):
    return CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)


@pytest.mark.parametrize("words", [[], ["fit"], ["predict"]])
def test_help_imports_nothing_heavy(words):
    done = command(ROOT, sys.executable, "-X", "importtime", "-m", "orderlearn", *words, "--help")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "Usage: orderlearn" in done.stdout
    assert "click" in imported and not imported & {"torch", "pandas", "numpy"}


def test_the_commands_from_fit_to_adapt(fruit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fitted = run(
        "fit",
        fruit,
        "--out",
        "m",
        "--order",
        ",".join(GRADES),
        "--encoder",
        "small",
        "--size",
        48,
        "--chains",
        1,
    )
    assert "Guessing the median" in fitted.output.splitlines()[-1]
    shutil.copy(fruit / "=half/002.jpg", '=1+1, "é".jpg')
    header, row = csv.reader(io.StringIO(run("predict", "m", '=1+1, "é".jpg').stdout))
    assert header[:5] == ["image", "estimate", "low", "high", "status"]
    assert (row[0], row[1], row[4]) == ('\'=1+1, "é".jpg', "'=half", "ok")
    assert (
        ",higher," in run("compare", "m", fruit / "ripe/003.jpg", fruit / "unripe/000.jpg").stdout
    )
    assert "Cross-validation: MAE" in run("adapt", "m", fruit, "--out", "n").output
    assert "Test: MAE" in run("evaluate", "n", fruit).stdout
    assert (tmp_path / "report/index.html").exists()


def test_a_user_s_error_is_one_line(fruit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for words in (
        ["predict", fruit, fruit],
        ["fit", fruit, "--out", "m"],
        ["repro"],
        ["init", "x", "--preset", "y"],
        ["init", fruit / "ripe/003.jpg/x"],
    ):
        done = run(*words)
        assert done.exit_code == 1
        assert done.output.startswith("Error: ") and done.output.count("\n") == 1
