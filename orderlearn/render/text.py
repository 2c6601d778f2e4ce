"""Users' text, made safe for each format that it is written into."""

import csv
import io
import re
from collections.abc import Iterable

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# What pdfLaTeX would read as a command, or cannot read at all.
LATEX = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    **{sign: f"${sign}$" for sign in "<>|"},
    **{sign: "{" + sign + "}" for sign in "[]*"},  # after \\, these would be its arguments
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "−": "$-$",
    "–": "--",
    "ρ": r"$\rho$",
    "κ": r"$\kappa$",
    "τ": r"$\tau$",
}


def spreadsheet_text(text: str) -> str:
    """A text cell that no spreadsheet runs as a formula. Not for numbers.

    >>> spreadsheet_text("=1+1")
    "'=1+1"
    """
    return "'" + text if text.startswith(FORMULA_STARTS) else text


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """CSV in which text is guarded and numbers are left alone."""
    return "".join(_csv_line(row) for row in rows)


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&$~#!@])", r"\\\1", one_line(text))


def latex_text(text: str) -> str:
    return "".join(LATEX.get(character, character) for character in one_line(text))


def one_line(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f]+", " ", text).strip()


def _csv_line(row: Iterable[object]) -> str:
    # Told to end lines with LF, the writer would leave a CR in a name unquoted.
    stream = io.StringIO()
    csv.writer(stream).writerow(spreadsheet_text(v) if isinstance(v, str) else v for v in row)
    return stream.getvalue().removesuffix("\r\n") + "\n"
