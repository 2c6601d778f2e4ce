"""Labels and splits, from the text that people type for them."""

import math
import re
from collections.abc import Sequence

from orderlearn.core.errors import UserError, some
from orderlearn.own_data.entries import Entry, composed, folded

SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test"}
SPLITS |= dict.fromkeys(("val", "valid", "validation", "dev"), "validation")
MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "-", "–", "—"}
NUMBER = re.compile(r"[-+−]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")


def subject_of(entry: Entry) -> str:
    return "" if folded(entry.subject) in MISSING else composed(entry.subject)


def split_of(entry: Entry) -> str:
    if folded(entry.split) not in MISSING and folded(entry.split) not in SPLITS:
        raise UserError(
            f"{entry.place}: unknown split {entry.split!r}; use train, validation, test or a blank"
        )
    return SPLITS.get(folded(entry.split), "")


def grade_labels(places: dict[str, str], grades: Sequence[str]) -> dict[str, float]:
    """The position of each grade. `places` holds each label's text, and where it first is."""
    position: dict[str, float] = {}
    for grade in grades:
        if not grade or folded(grade) in position:
            raise UserError(f"--order has {f'{grade!r} twice' if grade else 'an empty name'}")
        position[folded(grade)] = float(len(position))
    known = MISSING | position.keys()
    outside = [f"{text!r} ({at})" for text, at in places.items() if folded(text) not in known]
    if outside:
        raise UserError(f"--order {','.join(grades)} lacks {some(outside)}; add or correct them")
    return {text: position[folded(text)] for text in places if folded(text) in position}


def number_labels(places: dict[str, str], unsure_marks: str) -> dict[str, float]:
    """The number in each label that is not missing. `unsure_marks` may group thousands."""
    numbers = {text: _number(text) for text in places if folded(text) not in MISSING}
    names = [text for text, number in numbers.items() if not math.isfinite(number)]
    if names:
        found = f"found {some(map(repr, names), 20)}; " if len(names) > 1 else ""
        raise UserError(
            f"{places[names[0]]}: the label {names[0]!r} is not a plain number such as 1234.5;"
            f" {found}correct it or, for named grades, list them all, lowest first, as in"
            " --order mild,severe"
        )
    _check_decimal_mark({text: places[text] for text in numbers}, unsure_marks)
    return numbers


def _number(text: str) -> float:
    return float(text.replace(",", ".").replace("−", "-")) if NUMBER.fullmatch(text) else math.nan


def _check_decimal_mark(places: dict[str, str], unsure_marks: str) -> None:
    marked = {mark: [text for text in places if mark in text] for mark in ",."}
    if all(marked.values()):
        both = " and ".join(f"{texts[0]!r} ({places[texts[0]]})" for texts in marked.values())
        raise UserError(f"the labels {both} mix commas and points; use one, for decimals only")
    for mark in unsure_marks:
        # One label such as 2,5 or 0,125 settles what the mark means in all of them.
        if marked[mark] and all(map(THOUSANDS.fullmatch, marked[mark])):
            text = marked[mark][0]
            raise UserError(
                f"{places[text]}: the label {text!r} could be thousands or decimals;"
                f" write {text.replace(mark, '')} or {text}0"
            )
