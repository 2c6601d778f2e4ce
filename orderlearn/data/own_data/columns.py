"""Deciding which column of a table holds what. If that is ambiguous, an error asks the user."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from orderlearn.core.errors import UserError, some
from orderlearn.data.images.files import is_image
from orderlearn.data.own_data import names
from orderlearn.data.own_data.entries import folded
from orderlearn.data.own_data.grades import Order, grade_names
from orderlearn.data.own_data.layout import Layout, says_none
from orderlearn.data.own_data.resemblance import (
    is_row_number,
    looks_like_categories,
    looks_like_split,
    looks_like_subjects,
)
from orderlearn.data.own_data.table import Table, plain
from orderlearn.data.own_data.values import is_blank, is_number, side_named

ROLES = ("image", "label", "subject", "group", "split")


class Columns(NamedTuple):
    """The position of each column, counted from 0."""

    image: int
    label: int
    subject: int | None
    group: int | None
    split: int | None

    def describe(self, table: Table) -> str:
        used = {role: col for role, col in self._asdict().items() if col is not None}
        text = ", ".join(f"{table.title(col)} as the {role}" for role, col in used.items())
        ignored = [col for col in range(len(table.names)) if col not in self]
        titles = [table.title(col) for col in ignored if table.names[col] or any(table.column(col))]
        return f"Columns: {text}" + (f"; ignored {some(titles, 20)}" if titles else "")


def image_column(table: Table, layout: Layout) -> int:
    return _Chooser(table, layout, ("image",)).image()


def choose_columns(table: Table, layout: Layout, order: Order) -> Columns:
    chooser = _Chooser(table, layout, ROLES)
    image, subject, split = chooser.image(), chooser.subject(), chooser.split()
    label = chooser.label(order)
    chooser.check_unused_columns()
    return Columns(image, label, subject, chooser.chosen.get("group"), split)


def split_column(table: Table, layout: Layout, used: Mapping[str, int]) -> int | None:
    """Choose the split of a table of comparisons, whose other columns are `used`."""
    chooser = _Chooser(table, layout, ("split",))
    chooser.chosen |= used
    split = chooser.split()
    for col in () if "split" in chooser.chosen else chooser.unused():
        if looks_like_split(table.names[col], table.column(col)):
            raise chooser.question(col, "split", "looks like a split")
    return split


class _Chooser:
    """Assigns a role to each column: first from the options, then by name, then by content."""

    def __init__(self, table: Table, layout: Layout, roles: tuple[str, ...]) -> None:
        self.table = table
        self.chosen: dict[str, int | None] = {}  # None means that the user said there is none.
        for role in roles:
            if (given := getattr(layout, f"{role}_column", None)) is not None:
                self.chosen[role] = self._from_option(role, given)
        if (label := self.chosen.get("label")) is not None and label == self.chosen.get("image"):
            raise UserError("--image-column and --label-column name the same column")
        for role in roles:
            if role not in self.chosen and (found := self._with_name(role, self.unused())):
                self.chosen[role] = found[0]
        for col in self.chosen.values():
            if col in table.unreadable:
                kind = table.unreadable[col]
                raise UserError(f"column {table.title(col)} holds {kind}, not names or numbers")

    def image(self) -> int:
        if (col := self.chosen.get("image")) is not None:
            return col
        free = [col for col in self.unused() if any(self.table.column(col))]
        files = [col for col in free if _mostly_files(self.table.column(col))]
        named = self._matching(names.IMAGE, files or free)
        found = named if len(named) == 1 else files or named or self._matching(names.ID, free)
        if not found and (len(free) <= 2 or not any(self.table.names)):
            labels = self._matching(names.LABEL, free) + self._matching(names.LABEL_LIKE, free)
            found = [col for col in free if col not in labels][:1]
        return self._assign_one("image", found, free)

    def label(self, order: Order) -> int:
        if (col := self.chosen.get("label")) is not None:
            return col
        free = [col for col in self.unused() if any(self.table.column(col))]
        found = self._matching(names.LABEL, free)
        found = found or [col for col in free if not self._is_bookkeeping(col, len(free) == 1)]
        if len(found) > 1:
            plausible = [col for col in found if _could_be_labels(self._values(col), order)]
            if len(plausible) == 1 and (order or self._is_label_like(plausible[0])):
                found = plausible
        return self._assign_one("label", found, free)

    def subject(self) -> int | None:
        if "subject" not in self.chosen and (found := self._matching(names.SUBJECT, self.unused())):
            col = self._assign_one("subject", found)
            if looks_like_categories(self.table.names[col], self._values(col)):
                raise self.question(col, "subject", "is named like a subject, but has few values")
        return self.chosen.get("subject")

    def split(self) -> int | None:
        if "split" not in self.chosen and (found := self._matching(names.SPLIT, self.unused())):
            sides = [col for col in found if any(map(side_named, set(self._values(col))))]
            col = self._assign_one("split", sides or found)
            if not sides and self._values(col):
                raise UserError(
                    f"{self._describe(col)} is named like a split, but does not hold train,"
                    " validation or test; write those in it, or ignore it with --split-column none"
                )
        return self.chosen.get("split")

    def check_unused_columns(self) -> None:
        """Ask about unused columns that look like a subject or a split, as ignoring one leaks."""
        images = self.table.column(self.chosen["image"])
        for col in self.unused():
            name = self.table.names[col]
            # Take one value for each image, since a table may have a row for each annotator.
            cells = list(dict(zip(images, self.table.column(col), strict=True)).values())
            if "split" not in self.chosen and looks_like_split(name, cells):
                raise self.question(col, "split", "looks like a split")
            if "subject" not in self.chosen and looks_like_subjects(name, cells):
                raise self.question(col, "subject", "looks like a subject with several images")

    def _from_option(self, role: str, given: str) -> int | None:
        everything = list(range(len(self.table.names)))
        if says_none(given):
            if role in ("image", "label"):
                raise UserError(f"--{role}-column needs a column's name or number")
            return None
        found = self._with_name(given, everything)
        found = found or [col for col in everything if given.strip() == str(col + 1)]
        if not found:
            titles = some(map(self.table.title, everything), 20)
            raise UserError(f"--{role}-column {given!r} is not among the columns {titles}")
        return found[0]

    def _with_name(self, name: str, among: list[int]) -> list[int]:
        found = [col for col in among if folded(self.table.names[col]) == folded(name)]
        if len(found) > 1:
            both = " and ".join(str(col + 1) for col in found)
            raise UserError(f"columns {both} of the header read {name!r}; keep only one")
        return found

    def _matching(self, usual: re.Pattern[str], among: list[int]) -> list[int]:
        return [col for col in among if usual.fullmatch(plain(self.table.names[col]))]

    def unused(self) -> list[int]:
        return [col for col in range(len(self.table.names)) if col not in self.chosen.values()]

    def _values(self, col: int) -> list[str]:
        return [cell for cell in self.table.column(col) if not is_blank(cell)]

    def _is_bookkeeping(self, col: int, is_alone: bool) -> bool:
        if self._matching(names.BOOKKEEPING, [col]) or self._matching(names.ID, [col]):
            return True
        if is_alone or self._matching(names.LABEL_LIKE, [col]):
            return False
        # pandas writes its index as a first column without a name.
        is_index = col == 0 and not self.table.names[0] and any(self.table.names)
        return is_index or is_row_number(self.table.column(col))

    def _is_label_like(self, col: int) -> bool:
        """Judge by the column's name or, without a header, by whether it follows the image."""
        if any(self.table.names):
            return bool(self._matching(names.LABEL_LIKE, [col]))
        return col - 1 == self.chosen["image"]

    def _assign_one(self, role: str, found: list[int], others: list[int] | None = None) -> int:
        if len(found) == 1:
            self.chosen[role] = found[0]
            return found[0]
        if not (options := found or others):
            titles = some(map(self.table.title, range(len(self.table.names))), 20)
            raise UserError(f"no column is left for the {role}; it has {titles}")
        raise UserError(
            f"which column holds the {role}: {some(map(self._describe, options), 10)}?"
            f" Give its name or number with --{role}-column"
        )

    def question(self, col: int, role: str, doubt: str) -> UserError:
        return UserError(
            f"{self._describe(col)} {doubt}. If it is the {role}, add --{role}-column"
            f" {self.table.argument(col)}; if not, add --{role}-column none"
        )

    def _describe(self, col: int) -> str:
        first = list(dict.fromkeys(self._values(col)))[:3]
        return f"{self.table.title(col)} ({', '.join(repr(value[:30]) for value in first)})"


def _mostly_files(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell][:1000]
    return 2 * sum(map(is_image, filled)) >= len(filled)


def _could_be_labels(values: list[str], order: Order) -> bool:
    """Check that most values are valid labels, so that one typo does not rule out the column."""
    grades = set(map(folded, grade_names(order, set(values)))) if order else set()
    fitting = sum(folded(value) in grades if order else is_number(value) for value in values)
    return 2 * fitting > len(values)
