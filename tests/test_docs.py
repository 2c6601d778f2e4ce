"""The docs' worked example runs, and their figures are the published ones."""

import json
import re
import shlex

import pytest
from click.testing import CliRunner

from orderlearn.cli import main
from orderlearn.data.datasets.drawing import draw_scene
from tests.support.projects import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PUBLISHED = ROOT / "reports" / "published"
FIGURE = r"(?<![\w.])\d+\.\d+(?![\w.]\d)"


def test_the_worked_example_runs(tmp_path, monkeypatch):
    page = (ROOT / "docs/example.md").read_text("utf-8")
    lines = [re.search("^id,.*", page, re.MULTILINE)[0]]
    (tmp_path / "leaf").mkdir()
    for number in range(1, 61):
        draw_scene(number % 5 / 4, number).save(tmp_path / f"leaf/{number}.jpg")
        lines.append(f"{number},{number % 3},0,1,0,0,{number % 5}")
    (tmp_path / "dataset.csv").write_text("\n".join(lines))
    monkeypatch.chdir(tmp_path)
    printed = {}
    for command in re.findall("^orderlearn (.*)", page, re.MULTILINE):
        words = shlex.split(command)
        words += ["--encoder", "small", "--size", "32"] if words[0] == "fit" else []
        done = CliRunner().invoke(main, words, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        printed[words[0]] = done.stdout
    assert [row.split(",")[1] for row in printed["predict"].splitlines()[1:]] == ["1", "2"]
    for name in ("report/index.html", "report/suspects.csv", "leaves.html", "leaves.onnx"):
        assert name in page and (tmp_path / name).exists()


def numbers_in(text):
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", text)]


def agrees(figure, numbers):
    """A figure may be rounded further than its source."""
    half_a_digit = 0.5 * 10 ** -len(figure.partition(".")[2]) + 1e-9
    return any(abs(float(figure) - number) <= half_a_digit for number in numbers)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_line_that_cites_published_tables_has_only_their_figures(page):
    for line in page.read_text("utf-8").splitlines():
        if names := re.findall(r"published/(tables/\w+)\.md", line):
            cited = "".join((PUBLISHED / f"{name}.csv").read_text("utf-8") for name in names)
            figures = re.findall(FIGURE, line)
            assert [f for f in figures if not agrees(f, numbers_in(cited))] == [], line


def test_every_result_in_the_readme_cites_its_table():
    results = PAGES[0].read_text("utf-8").partition("## Results")[2].partition("\n## ")[0]
    rows = [line for line in results.splitlines() if line.startswith("|")]
    assert all("published/tables/" in row for row in rows if re.search(FIGURE, row))
    assert len(rows) > 5


def test_the_speeds_are_the_published_ones():
    published = json.loads((PUBLISHED / "benchmarks.json").read_text())
    page = (ROOT / "docs/benchmarks.md").read_text("utf-8")
    rows = re.findall(
        r"^\| `(\w+)` \|[^|]*\| ([\d.]+) \| ([\d.]+) \| ([\d.]+)×", page, re.MULTILINE
    )
    assert len(rows) > 5
    for name, *figures in rows:
        for key, figure in zip(("ours", "peer", "ratio"), figures, strict=True):
            assert agrees(figure, [published[name][key]]), name
    ratios = [entry["ratio"] for entry in published.values() if "ratio" in entry]
    assert all(agrees(f, ratios) for f in re.findall(r"([\d.]+)×", PAGES[0].read_text("utf-8")))


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
            assert anchor in slugs, f"{path}#{anchor}"
