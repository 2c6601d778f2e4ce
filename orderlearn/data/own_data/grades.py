"""Named grades such as mild and severe, and parsing the `--order` option that lists them."""

import csv
import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from orderlearn.core.errors import UserError, some
from orderlearn.data.own_data.entries import composed, folded
from orderlearn.data.own_data.values import MISSING

Order = Sequence[str] | str


def grade_names(order: Order, labels: Collection[str]) -> tuple[str, ...]:
    """Return the grades, lowest first. A string is split at the commas that are not in a name.

    >>> grade_names("(0, 14),(15, 29),old, grey", ["(15, 29)", "old, grey"])
    ('(0, 14)', '(15, 29)', 'old, grey')
    """
    names = _split(order, labels) if isinstance(order, str) else order
    return tuple(composed(name.strip()) for name in names)


def _split(order: str, labels: Collection[str]) -> list[str]:
    order = " ".join(order.splitlines())
    pieces = next(csv.reader([order], skipinitialspace=True), [])
    spelling = {_key(label): label for label in labels if folded(label) not in MISSING}
    if spelling.keys() <= set(map(_key, pieces)) and all(map(_has_closed_brackets, pieces)):
        return [spelling.get(_key(piece), piece) if "," in piece else piece for piece in pieces]
    if re.search(r'(^|,)\s*"', order):
        return pieces
    pieces, names = order.split(","), list[str]()
    while pieces:
        joined = {count: ",".join(pieces[:count]) for count in range(1, len(pieces) + 1)}
        known = [count for count, name in joined.items() if _key(name) in spelling]
        closed = (count for count, name in joined.items() if _has_closed_brackets(name))
        count = max(known) if known else next(closed, 1)
        names.append(spelling[_key(joined[count])] if known and count > 1 else joined[count])
        pieces = pieces[count:]
    _check_unused(names, spelling.keys())
    return names


def _check_unused(names: list[str], used: Collection[str]) -> None:
    """Refuse two adjacent grades that no image has, since they may be one name with a comma."""
    if any("," in name for name in names):
        for pair in pairwise(names):
            if not any(_key(name) in used or "," in name for name in pair):
                raise UserError(
                    f"in --order, {','.join(pair).strip()!r} could be one grade or two;"
                    " put double quotes around each name"
                )


def _key(name: str) -> str:
    return re.sub(r"\s*,\s*", ",", folded(name))


def _has_closed_brackets(name: str) -> bool:
    """Check that every bracket is closed. Intervals such as (0, 14] mix the two kinds."""
    return sum(map(name.count, "([")) <= sum(map(name.count, ")]"))


def grade_labels(places: dict[str, str], grades: Sequence[str]) -> dict[str, float]:
    """Map each label to its grade's index. `places` maps each label to where it first occurs."""
    position: dict[str, float] = {}
    for grade in grades:
        if not grade or folded(grade) in position:
            raise UserError(f"--order has {f'{grade!r} twice' if grade else 'an empty name'}")
        position[folded(grade)] = float(len(position))
    known = MISSING | position.keys()
    outside = [f"{text!r} ({place})" for text, place in places.items() if folded(text) not in known]
    if outside:
        raise UserError(f"--order {','.join(grades)} lacks {some(outside)}; add or correct them")
    return {text: position[folded(text)] for text in places if folded(text) in position}
