"""Guessing from a column's cells whether it holds subjects, a split or row numbers."""

import re

from orderlearn.data.own_data import names
from orderlearn.data.own_data.entries import folded
from orderlearn.data.own_data.table import plain
from orderlearn.data.own_data.values import is_blank, side_named

YES = {"1", "true", "yes", "y"}
NO = {"0", "false", "no", "n"}
DIAGNOSES = {"case", "control", "positive", "negative"}
SIDE_WORD = re.compile(r"train|val(?![a-z])|validation|test|hold.?out")
ID_NAME = re.compile(
    r"(.*[\W_])?(?i:u?id|uuid|no|nr|name)|.*[a-z](U?ID|Id|No|Name)"
    r"|(?i:(animal|donor|lesion|owner|plant|specimen|study|user|video)(u?id)?)"
)
NOT_A_SUBJECT = re.compile(r"(class|label|category|grade|race|gender|frame|slice|visit|view)\w*")
# This matches ids such as P7, pat-0012, 0007 or a hash, but not dates, sizes or measurements.
ID_VALUE = re.compile(r"[^\W\d]+[-#]?\d[\w-]*|0\d\d+|(?=.*[a-f])[\da-f-]{8,}")
FEW = 5


def is_row_number(cells: list[str]) -> bool:
    counted = (map(str, range(start, start + len(cells))) for start in (0, 1))
    return len(cells) > 1 and any(cells == list(numbers) for numbers in counted)


def looks_like_subjects(name: str, cells: list[str]) -> bool:
    """Check whether the cells hold many different ids that repeat, as patient ids do."""
    if names.BOOKKEEPING.fullmatch(plain(name)) or NOT_A_SUBJECT.fullmatch(plain(name)):
        return False
    values = [folded(cell) for cell in cells if not is_blank(cell)]
    distinct = set(values)
    if not max(2, min(FEW, len(values) / 4)) <= len(distinct) < len(values):
        return False
    if ID_NAME.fullmatch(name):
        return True
    # If the name gives no hint, a few distinct codes are more likely sites, cameras or stages.
    many = len(distinct) >= min(2 * FEW, len(values) / 4)
    return many and sum(bool(ID_VALUE.fullmatch(v)) for v in distinct) >= 0.9 * len(distinct)


def looks_like_categories(name: str, values: list[str]) -> bool:
    """Check whether a column named like a subject holds categories, such as case and control."""
    distinct = set(map(folded, values))
    if not distinct or len(values) <= 2 * len(distinct) or ID_NAME.fullmatch(name):
        return False
    words = len(distinct) <= FEW and not any(map(ID_VALUE.fullmatch, distinct))
    return distinct <= YES | NO | DIAGNOSES or (plain(name) == "case" and words)


def looks_like_split(name: str, cells: list[str]) -> bool:
    distinct = set(map(folded, cells))
    if len(distinct) < 2:
        return False
    if sides_from_flags(name, cells) != cells:
        return True
    values = {value for value in distinct if not is_blank(value)}
    if names.BOOKKEEPING.fullmatch(plain(name)):  # A comment may well say "test shot".
        return len(values) > 1 and all(map(side_named, values))
    sides = [value for value in values if side_named(value) or SIDE_WORD.search(value)]
    return len(values) <= 2 * FEW and 2 * len(sides) > len(values)


def sides_from_flags(name: str, cells: list[str]) -> list[str]:
    """Turn a yes/no column such as `is_valid` into split names. Leave other columns unchanged."""
    side = side_named(plain(name).removeprefix("is"))
    if not side or not all(folded(cell) in YES | NO or is_blank(cell) for cell in set(cells)):
        return cells
    sides = dict.fromkeys(YES, side) | dict.fromkeys(NO, "test" if side == "train" else "train")
    return [sides.get(folded(cell), "") for cell in cells]
