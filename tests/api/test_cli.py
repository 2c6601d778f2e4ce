import csv
import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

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


def test_the_commands_from_fit_to_adapt(fruit, unseen, tmp_path, monkeypatch):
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
    assert "Guessing the median" in fitted.output and "recall" in fitted.output
    shutil.copy(fruit / "=half/002.jpg", '=1+1, "é".jpg')
    header, row = csv.reader(io.StringIO(run("predict", "m", '=1+1, "é".jpg').stdout))
    assert header[:5] == ["image", "estimate", "low", "high", "status"]
    assert (row[0], row[1], row[4]) == ('\'=1+1, "é".jpg', "'=half", "ok")
    assert (
        ",higher," in run("compare", "m", fruit / "ripe/003.jpg", fruit / "unripe/000.jpg").stdout
    )
    assert "Cross-validation: MAE" in run("adapt", "m", unseen, "--out", "n").output
    assert "Test: MAE" in run("evaluate", "m", unseen).stdout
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


def test_predict_fails_when_no_image_gets_an_estimate(graded, fruit, tmp_path):
    (tmp_path / "a.jpg").write_text("not a picture")
    done = run("predict", graded, tmp_path)
    assert done.exit_code == 1 and ",unreadable," in done.stdout
    assert run("predict", graded, tmp_path, fruit / "ripe/003.jpg").exit_code == 0


def test_options_name_the_columns_of_every_command(fruit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = sorted(fruit.rglob("*.jpg"))
    lines = [f"{f.relative_to(fruit)},{GRADES.index(f.parent.name)},{f.stem},7" for f in files]
    (tmp_path / "t.csv").write_text("\n".join(["shot,stage,tree,width", *lines]))
    images = ["--image-column", "shot", "--images", fruit]
    table = ["t.csv", *images, "--label-column", "stage", "--subject-column", "tree"]
    fitted = run(
        "fit",
        *table,
        "--out",
        "m",
        "--encoder",
        "small",
        "--size",
        48,
        "--epochs",
        1,
        "--method",
        "order",
    )
    assert "30 images of 30 subjects" in fitted.output and "width" in fitted.output
    assert "30 images of 30 subjects" in run("evaluate", "m", *table).stdout
    assert "30 images of 30 subjects" in run("adapt", "m", *table, "--out", "n").output
    assert run("predict", "m", "t.csv", *images).stdout.count("\n") == 151


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_predict_ends_cleanly_on_a_full_disk_or_a_closed_pipe(graded, fruit):
    words = [sys.executable, "-m", "orderlearn", "predict", graded, fruit]
    reader, writer = os.pipe()
    os.close(reader)
    ends = []
    for out in (os.open("/dev/full", os.O_WRONLY), writer):
        done = subprocess.run(words, stdout=out, stderr=subprocess.PIPE, text=True, cwd=ROOT)
        os.close(out)
        said = [
            line for line in done.stderr.splitlines() if line.strip() and "Predicting" not in line
        ]
        ends.append((done.returncode, said))
    assert ends == [(1, ["Error: Cannot write the rows: No space left on device"]), (0, [])]
