"""Recognising a table of comparisons, and deciding which of its columns holds what."""

import re
from collections.abc import Callable, Sequence

from orderlearn.core.errors import UserError, some
from orderlearn.data.images.files import is_image
from orderlearn.data.own_data.names import IMAGE
from orderlearn.data.own_data.table import Table, plain
from orderlearn.order.votes import ANSWERS

_PICTURE = "(?:image|img|im|photo|picture|file)"


def _side(word: str, others: str) -> tuple[str, str]:
    """Return the patterns for a side's image, as in `image_1`, and for its wins, as in `w1`."""
    side = f"(?:{word}|{others})"
    image = f"{word}|{_PICTURE}{side}|{side}{_PICTURE}"
    return image, f"(?:w|wins|votes){side}|{side}(?:wins|votes)"


_FIRST, _SECOND = _side("first|left", "1|a"), _side("second|right", "2|b")
NAMES = {
    "first": _FIRST[0],
    "second": _SECOND[0],
    "answer": "answer|choice|result|outcome",
    "winner": f"winner{_PICTURE}?",
    "loser": f"loser{_PICTURE}?",
    "first_wins": _FIRST[1],
    "second_wins": _SECOND[1],
    "ties": "ties|draws",
    "count": "count|wins|votes|times",
}
# The columns that each form of table needs, and those that it may have.
FORMS = (
    (("first", "second", "first_wins", "second_wins"), ("ties",)),
    (("first", "second", "answer"), ("count",)),
    (("winner", "loser"), ("count",)),
    (("first", "second", "winner"), ("count",)),
)
# If such a column were ignored, ties and the loser's votes would count as wins.
OUTCOMES = re.compile(r"(is)?(tied?|ties|draws?)|losses|(winner|loser)(wins|votes)|result|outcome")
NEEDED = (
    "comparisons need the columns first, second and answer; or winner and loser; "
    "or first, second, first_wins and second_wins"
)


def is_pair_header(row: Sequence[str]) -> bool:
    roles = set(map(_role, row))
    return any(roles.issuperset(needed) for needed, _ in FORMS)


def pair_columns(table: Table) -> dict[str, int] | None:
    """Return the column of each role, or None if this is not a table of comparisons."""
    if {"image", "label"} <= set(map(plain, table.names)):
        return None
    roles = [_role(name) for name in table.names]
    for needed, optional in FORMS:
        if set(roles).issuperset(needed):
            used = [role for role in (*needed, *optional) if role in roles]
            if twice := [role for role in used if roles.count(role) > 1]:
                both = (table.title(col) for col, role in enumerate(roles) if role == twice[0])
                raise UserError(f"the columns {some(both)} all read as {twice[0]}; keep only one")
            columns = {role: roles.index(role) for role in used}
            if "first_wins" not in columns:
                _refuse_ignored_outcomes(table, columns)
            return columns
    files, answers = (
        [col for col in range(len(roles)) if _mostly(table.column(col), fits)]
        for fits in (is_image, lambda cell: plain(cell) in ANSWERS)
    )
    if len(files) == 2 and len(answers) == 1:
        return {"first": files[0], "second": files[1], "answer": answers[0]}
    is_meant = {"first", "second"} <= set(map(plain, table.names)) or "loser" in roles
    names_one = sum(bool(IMAGE.fullmatch(plain(name))) for name in table.names) == 1
    if is_meant or (len(files) == len(roles) == 2 and not names_one):
        raise UserError(f"{NEEDED}; it has {some(map(table.title, range(len(roles))), 20)}")
    return None


def _refuse_ignored_outcomes(table: Table, columns: dict[str, int]) -> None:
    for col, name in enumerate(table.names):
        if col not in columns.values() and OUTCOMES.fullmatch(plain(name)):
            raise UserError(
                f"the column {table.title(col)} would be ignored; remove it, or give ties and "
                "losses in the columns first, second, first_wins, second_wins and ties"
            )


def _role(name: str) -> str:
    return next((role for role, usual in NAMES.items() if re.fullmatch(usual, plain(name))), "")


def _mostly(cells: list[str], fits: Callable[[str], bool]) -> bool:
    return 2 * sum(map(fits, cells[:1000])) > len(cells[:1000])
