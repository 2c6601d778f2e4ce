import csv
import io

import pytest

from orderlearn.render.document import write_page
from orderlearn.render.table import NotRun, Number, Table, as_csv, as_latex, as_markdown


def cells(table):
    return list(csv.reader(io.StringIO(as_csv(table), newline="")))


def holding(text):
    return Table("t", "Title.", ["Name"], [[text]])


@pytest.mark.parametrize("text", ["=1+1", "+1", "-x", "@SUM(A1)", "\tx", "\rx"])
def test_csv_text_is_no_formula(text):
    assert cells(holding(text)) == [["Name"], ["'" + text]]
    assert cells(holding("a" + text))[1] == ["a" + text]


def test_csv_numbers_stay_numbers_and_intervals_get_columns():
    rows = [[Number(-1.5, 2, (-2, -1)), Number(12345)], [NotRun("Why."), None]]
    assert cells(Table("t", "", [("Ours", "MAE"), "n"], rows)) == [
        ["Ours: MAE", "Ours: MAE low", "Ours: MAE high", "n"],
        ["-1.5", "-2.0", "-1.0", "12345"],
        ["Why.", "", "", ""],
    ]


def test_markdown_text_stays_in_its_cell():
    last = as_markdown(holding("a|b\n<i>*[c](d)")).splitlines()[-1]
    assert last == r"| a\|b \<i\>\*\[c\](d) |"


def test_latex_text_is_no_command():
    expected = r"{[}\textbackslash{}input\{a\_b\} \& 5\% \$ \\"
    assert expected in as_latex(holding(r"[\input{a_b} & 5% $")).splitlines()


def test_html_text_is_no_tag(tmp_path):
    table = Table("t", "<u>", [("<u>", "<u>")], [["<u>"]], ["<u>"])
    write_page("<u>", {"<u>": ["<u>", table]}, False, tmp_path)
    page = (tmp_path / "index.html").read_text()
    assert "<u>" not in page
    assert page.count("&lt;u&gt;") == 10


def test_cells_that_share_a_reason_share_a_mark():
    text = as_markdown(Table("t", "", "xyz", [[NotRun("One."), NotRun("Two."), NotRun("One.")]]))
    assert "| – (a) | – (b) | – (a) |" in text
    assert text.endswith("- (a) One.\n- (b) Two.\n")
