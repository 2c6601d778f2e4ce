"""Escaping, so that users' text stays plain text in every output format."""

import csv
import io
import re
from collections.abc import Iterable

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# Characters that pdfLaTeX would read as a command, or cannot read at all.
LATEX = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    **{sign: f"${sign}$" for sign in "<>|"},
    **{sign: "{" + sign + "}" for sign in "[]*"},  # After \\, these would be read as arguments.
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "−": "$-$",
    "–": "--",
    "ρ": r"$\rho$",
    "κ": r"$\kappa$",
    "τ": r"$\tau$",
}


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Format rows as CSV. Text that a spreadsheet would run as a formula gets a leading quote."""
    lines = []
    for row in rows:
        cells = (f"'{v}" if isinstance(v, str) and v.startswith(FORMULA_STARTS) else v for v in row)
        # With LF as its line ending, the writer would leave a CR inside a cell unquoted.
        csv.writer(stream := io.StringIO()).writerow(cells)
        lines.append(stream.getvalue().removesuffix("\r\n") + "\n")
    return "".join(lines)


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&$~#!@])", r"\\\1", one_line(text))


def latex_text(text: str) -> str:
    return "".join(LATEX.get(character, character) for character in one_line(text))


def one_line(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f]+", " ", text).strip()


def shorten(text: str, length: int) -> str:
    text = one_line(text)
    return text if len(text) <= length else text[: length - 1] + "…"
