"""A table, defined once and rendered as Markdown, CSV and LaTeX (and by `page.html`)."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest
from string import ascii_lowercase

from orderlearn.render.text import csv_text, latex_text, markdown_text

SYNTHETIC = "Our figures are from synthetic data."


@dataclass(frozen=True)
class Number:
    value: float
    digits: int = 0
    interval: Sequence[float] | None = None
    published: bool = False  # A number quoted from a paper is set in italics.
    signed: bool = False

    def __str__(self) -> str:
        value, *ends = (
            f"{number:{'+' if self.signed else ''}z,.{self.digits}f}".replace("-", "−")
            for number in (self.value, *(self.interval or ()))
        )
        return f"{value} [{', '.join(ends)}]" if ends else value


@dataclass(frozen=True)
class NotRun:
    reason: str


Cell = str | Number | NotRun | None  # None means that no such number exists.
Column = str | tuple[str, str]  # A name, or a pair of a shared heading and a name.


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    synthetic: bool = False

    @property
    def header(self) -> list[tuple[str, str]]:
        return [("", column) if isinstance(column, str) else column for column in self.columns]

    @property
    def spans(self) -> list[tuple[str, int]]:
        """Each heading with the number of columns that it covers, if the table has headings."""
        headings = [heading for heading, _ in self.header]
        return [(h, len(list(run))) for h, run in groupby(headings)] if any(headings) else []

    @property
    def numeric(self) -> list[bool]:
        columns = range(len(self.columns))
        return [any(not isinstance(row[i], str) for row in self.rows) for i in columns]

    @property
    def marks(self) -> dict[str, str]:
        """A footnote letter for each distinct reason why a cell was not run."""
        reasons = (cell.reason for row in self.rows for cell in row if isinstance(cell, NotRun))
        letters = (letter * count for count in range(1, 9) for letter in ascii_lowercase)
        return dict(zip(dict.fromkeys(reasons), letters, strict=False))

    @property
    def footnotes(self) -> list[str]:
        return [*(f"({mark}) {reason}" for reason, mark in self.marks.items()), *self.notes]

    @property
    def caption(self) -> str:
        return f"{self.title} {SYNTHETIC}" if self.synthetic else self.title

    def text(self, cell: Cell) -> str:
        if isinstance(cell, NotRun):
            return f"– ({self.marks[cell.reason]})"
        return "–" if cell is None else str(cell)


def under(headings: Iterable[str], names: Sequence[str]) -> list[Column]:
    """Repeat the same columns under each of several headings."""
    return [(heading, name) for heading in headings for name in names]


def as_markdown(table: Table) -> str:
    def line(texts: Iterable[str]) -> str:
        return f"| {' | '.join(texts)} |"

    lines = [
        line(markdown_text(name) for name in _flat_header(table)),
        line("---:" if numeric else ":---" for numeric in table.numeric),
        *(line(markdown_text(table.text(cell)) for cell in row) for row in table.rows),
    ]
    notes = "\n".join(f"- {markdown_text(note)}" for note in table.footnotes)
    parts = [f"**{markdown_text(table.caption)}**", "\n".join(lines), notes]
    return "\n\n".join(filter(None, parts)) + "\n"


def as_latex(table: Table) -> str:
    def line(texts: Iterable[str]) -> str:
        return " & ".join(texts) + r" \\"

    caption = re.sub(r"^Table \d[^.]*\. ", "", table.caption)  # LaTeX numbers tables itself.
    spans = [rf"\multicolumn{{{count}}}{{c}}{{{latex_text(h)}}}" for h, count in table.spans]
    lines = [
        r"% Needs \usepackage{booktabs,adjustbox}",
        r"\begin{table}\centering",
        rf"\caption{{{latex_text(caption)}}}",
        r"\begin{adjustbox}{max width=\linewidth}",
        rf"\begin{{tabular}}{{{''.join('r' if numeric else 'l' for numeric in table.numeric)}}}",
        r"\toprule",
        *([line(spans)] if spans else []),
        line(latex_text(name) for _, name in table.header),
        r"\midrule",
        *(line(latex_text(table.text(cell)) for cell in row) for row in table.rows),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{adjustbox}",
        *(rf"\par{{\raggedright\footnotesize {latex_text(note)}\par}}" for note in table.footnotes),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def as_csv(table: Table) -> str:
    """Render the table as CSV, with a column for each interval end and the notes in row one."""
    columns: list[Sequence[object]] = []
    for name, *cells in zip(_flat_header(table), *table.rows, strict=True):
        parts = list(zip_longest(*map(_csv_values, cells))) or [()]
        ends = zip(("", " low", " high"), parts, strict=False)
        columns += [[f"{name}{end}", *values] for end, values in ends]
    columns += [["synthetic", *[True] * len(table.rows)]] if table.synthetic else []
    columns += [["notes", " ".join(table.notes)][: len(table.rows) + 1]] if table.notes else []
    return csv_text(zip_longest(*columns))


def _csv_values(cell: Cell) -> list[object]:
    if isinstance(cell, Number):
        digits = cell.digits + 2 if cell.digits else None
        return [round(float(number), digits) for number in (cell.value, *(cell.interval or ()))]
    return [cell.reason if isinstance(cell, NotRun) else cell]


def _flat_header(table: Table) -> list[str]:
    return [f"{heading}: {name}" if heading else name for heading, name in table.header]
