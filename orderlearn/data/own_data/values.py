"""Parsing labels and split names from the text that people type."""

import math
import re

from orderlearn.core.errors import UserError, some
from orderlearn.data.own_data.entries import Entry, folded

SIDE = re.compile(
    r"(?:(?P<train>train(?:ing)?)|(?P<validation>val(?:id|idate|idation)?|dev)|(?P<test>test(?:ing)?))"
    r"[-_ ]?(?:set|data|images|split|\d+)?"
)
MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "-", "–", "—"}
NUMBER = re.compile(r"[-+−]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")


def is_blank(text: str) -> bool:
    return folded(text) in MISSING


def is_number(text: str) -> bool:
    return NUMBER.fullmatch(text) is not None


def side_named(text: str) -> str:
    """Return the split that a cell or a folder names, or "" if it names none.

    >>> side_named("Training set"), side_named("val2017"), side_named("valley")
    ('train', 'validation', '')
    """
    match = SIDE.fullmatch(folded(text))
    return (match.lastgroup or "") if match else ""


def split_of(entry: Entry) -> str:
    side = side_named(entry.split)
    if not side and not is_blank(entry.split):
        raise UserError(
            f"{entry.place}: unknown split {entry.split!r}; use train, validation, test or a blank,"
            " or ignore the column with --split-column none"
        )
    return side


def number_labels(places: dict[str, str], ambiguous_marks: str) -> dict[str, float]:
    """Parse the labels that are not blank. `ambiguous_marks` could be thousands separators."""
    numbers = {text: number_in(text) for text in places if not is_blank(text)}
    names = [text for text, number in numbers.items() if not math.isfinite(number)]
    if names:
        found = f"found {some(map(repr, names), 20)}; " if len(names) > 1 else ""
        raise UserError(
            f"{places[names[0]]}: the label {names[0]!r} is not a plain number such as 1234.5;"
            f" {found}correct it or, for named grades, list them all, lowest first, as in"
            " --order mild,severe"
        )
    _check_decimal_mark({text: places[text] for text in numbers}, ambiguous_marks)
    return numbers


def number_in(text: str) -> float:
    """Parse a number with a decimal point or comma, or return NaN."""
    return float(text.replace(",", ".").replace("−", "-")) if is_number(text) else math.nan


def _check_decimal_mark(places: dict[str, str], ambiguous_marks: str) -> None:
    marked = {mark: [text for text in places if mark in text] for mark in ",."}
    if all(marked.values()):
        both = " and ".join(f"{texts[0]!r} ({places[texts[0]]})" for texts in marked.values())
        raise UserError(f"the labels {both} mix commas and points; use one, for decimals only")
    for mark in ambiguous_marks:
        # One label such as 2,5 or 0,125 settles what the mark means in all of them.
        if marked[mark] and all(map(THOUSANDS.fullmatch, marked[mark])):
            text = marked[mark][0]
            raise UserError(
                f"{places[text]}: the label {text!r} could be thousands or decimals;"
                f" write {text.replace(mark, '')} or {text}0"
            )
