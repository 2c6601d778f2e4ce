"""Users' text, made safe for each format that it is written into."""

import re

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


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&$~#!@])", r"\\\1", one_line(text))


def latex_text(text: str) -> str:
    return "".join(LATEX.get(character, character) for character in one_line(text))


def one_line(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f]+", " ", text).strip()
