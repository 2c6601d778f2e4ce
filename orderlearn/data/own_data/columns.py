"""Deciding which column of a table holds what. If that is ambiguous, an error asks the user."""

import re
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
        used = {role: at for role, at in self._asdict().items() if at is not None}
        text = ", ".join(f"{table.title(at)} as the {role}" for role, at in used.items())
        ignored = [at for at in range(len(table.names)) if at not in self]
        titles = [table.title(at) for at in ignored if table.names[at] or any(table.column(at))]
        return f"Columns: {text}" + (f"; ignored {some(titles, 20)}" if titles else "")


def image_column(table: Table, layout: Layout) -> int:
    return _Chooser(table, layout, ("image",)).image()


def choose_columns(table: Table, layout: Layout, order: Order) -> Columns:
    chooser = _Chooser(table, layout, ROLES)
    image, subject, split = chooser.image(), chooser.subject(), chooser.split()
    label = chooser.label(order)
    chooser.ask_about_the_rest()
    return Columns(image, label, subject, chooser.chosen.get("group"), split)


class _Chooser:
    """Assigns a role to each column: first from the options, then by name, then by content."""

    def __init__(self, table: Table, layout: Layout, roles: tuple[str, ...]) -> None:
        self.table = table
        self.chosen: dict[str, int | None] = {}  # None means that the user said there is none.
        for role in roles:
            if (given := getattr(layout, f"{role}_column", None)) is not None:
                self.chosen[role] = self._given(role, given)
        if (label := self.chosen.get("label")) is not None and label == self.chosen.get("image"):
            raise UserError("--image-column and --label-column name the same column")
        for role in roles:
            if role not in self.chosen and (found := self._spelt(role, self._free())):
                self.chosen[role] = found[0]
        for at in self.chosen.values():
            if at in table.unreadable:
                kind = table.unreadable[at]
                raise UserError(f"column {table.title(at)} holds {kind}, not names or numbers")

    def image(self) -> int:
        if (at := self.chosen.get("image")) is not None:
            return at
        free = [at for at in self._free() if any(self.table.column(at))]
        files = [at for at in free if _mostly_files(self.table.column(at))]
        named = self._named(names.IMAGE, files or free)
        found = named if len(named) == 1 else files or named or self._named(names.ID, free)
        if not found and (len(free) <= 2 or not any(self.table.names)):
            labels = self._named(names.LABEL, free) + self._named(names.LABEL_LIKE, free)
            found = [at for at in free if at not in labels][:1]
        return self._only("image", found, free)

    def label(self, order: Order) -> int:
        if (at := self.chosen.get("label")) is not None:
            return at
        free = [at for at in self._free() if any(self.table.column(at))]
        found = self._named(names.LABEL, free)
        found = found or [at for at in free if not self._is_bookkeeping(at, len(free) == 1)]
        if len(found) > 1:
            able = [at for at in found if _could_be_labels(self._values(at), order)]
            if len(able) == 1 and (order or self._is_label_like(able[0])):
                found = able
        return self._only("label", found, free)

    def subject(self) -> int | None:
        if "subject" not in self.chosen and (found := self._named(names.SUBJECT, self._free())):
            at = self._only("subject", found)
            if looks_like_categories(self.table.names[at], self._values(at)):
                raise self._question(at, "subject", "is named like a subject, but has few values")
        return self.chosen.get("subject")

    def split(self) -> int | None:
        if "split" not in self.chosen and (found := self._named(names.SPLIT, self._free())):
            sides = [at for at in found if any(map(side_named, set(self._values(at))))]
            at = self._only("split", sides or found)
            if not sides and self._values(at):
                raise UserError(
                    f"{self._show(at)} is named like a split, but does not hold train, validation"
                    " or test; write those in it, or ignore it with --split-column none"
                )
        return self.chosen.get("split")

    def ask_about_the_rest(self) -> None:
        """Ask about unused columns that look like a subject or a split, as ignoring one leaks."""
        images = self.table.column(self.chosen["image"])
        for at in self._free():
            name = self.table.names[at]
            # Take one value for each image, since a table may have a row for each annotator.
            cells = list(dict(zip(images, self.table.column(at), strict=True)).values())
            if "split" not in self.chosen and looks_like_split(name, cells):
                raise self._question(at, "split", "looks like a split")
            if "subject" not in self.chosen and looks_like_subjects(name, cells):
                raise self._question(at, "subject", "looks like a subject with several images")

    def _given(self, role: str, given: str) -> int | None:
        everything = list(range(len(self.table.names)))
        if says_none(given):
            if role in ("image", "label"):
                raise UserError(f"--{role}-column needs a column's name or number")
            return None
        found = self._spelt(given, everything)
        found = found or [at for at in everything if given.strip() == str(at + 1)]
        if not found:
            titles = some(map(self.table.title, everything), 20)
            raise UserError(f"--{role}-column {given!r} is not among the columns {titles}")
        return found[0]

    def _spelt(self, name: str, among: list[int]) -> list[int]:
        found = [at for at in among if folded(self.table.names[at]) == folded(name)]
        if len(found) > 1:
            both = " and ".join(str(at + 1) for at in found)
            raise UserError(f"columns {both} of the header read {name!r}; keep only one")
        return found

    def _named(self, usual: re.Pattern[str], among: list[int]) -> list[int]:
        return [at for at in among if usual.fullmatch(plain(self.table.names[at]))]

    def _free(self) -> list[int]:
        return [at for at in range(len(self.table.names)) if at not in self.chosen.values()]

    def _values(self, at: int) -> list[str]:
        return [cell for cell in self.table.column(at) if not is_blank(cell)]

    def _is_bookkeeping(self, at: int, is_alone: bool) -> bool:
        if self._named(names.BOOKKEEPING, [at]) or self._named(names.ID, [at]):
            return True
        if is_alone or self._named(names.LABEL_LIKE, [at]):
            return False
        # pandas writes its index as a first column without a name.
        is_index = at == 0 and not self.table.names[0] and any(self.table.names)
        return is_index or is_row_number(self.table.column(at))

    def _is_label_like(self, at: int) -> bool:
        """Judge by the column's name or, without a header, by whether it follows the image."""
        if any(self.table.names):
            return bool(self._named(names.LABEL_LIKE, [at]))
        return at - 1 == self.chosen["image"]

    def _only(self, role: str, found: list[int], others: list[int] | None = None) -> int:
        if len(found) == 1:
            self.chosen[role] = found[0]
            return found[0]
        if not (options := found or others):
            titles = some(map(self.table.title, range(len(self.table.names))), 20)
            raise UserError(f"no column is left for the {role}; it has {titles}")
        raise UserError(
            f"which column holds the {role}: {some(map(self._show, options), 10)}?"
            f" Give its name or number with --{role}-column"
        )

    def _question(self, at: int, role: str, doubt: str) -> UserError:
        return UserError(
            f"{self._show(at)} {doubt}. If it is the {role}, add --{role}-column"
            f" {self.table.argument(at)}; if not, add --{role}-column none"
        )

    def _show(self, at: int) -> str:
        first = list(dict.fromkeys(self._values(at)))[:3]
        return f"{self.table.title(at)} ({', '.join(repr(value[:30]) for value in first)})"


def _mostly_files(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell][:1000]
    return 2 * sum(map(is_image, filled)) >= len(filled)


def _could_be_labels(values: list[str], order: Order) -> bool:
    """Check that most values are valid labels, so that one typo does not rule out the column."""
    grades = set(map(folded, grade_names(order, set(values)))) if order else set()
    fitting = sum(folded(value) in grades if order else is_number(value) for value in values)
    return 2 * fitting > len(values)
