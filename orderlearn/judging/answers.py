"""The table of comparisons that `judge` writes."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple

from orderlearn.core.errors import UserError
from orderlearn.core.files import atomic_write
from orderlearn.data.own_data.comparisons import FORMULA_QUOTE
from orderlearn.data.own_data.delimited import read_delimited
from orderlearn.data.own_data.table import plain
from orderlearn.order.votes import ANSWERS
from orderlearn.render.text import csv_text


class Answer(NamedTuple):
    first: str  # The images are named by their paths from the table's folder.
    second: str
    answer: str


class AnswerFile:
    """Every change replaces the file in one step, so a kill cannot leave half a row.

    Each change also starts from the file as it is then, so edits by hand are kept.
    """

    def __init__(self, path: Path) -> None:
        self.path, self.rows, self._content = path, list[Answer](), b""
        self._refresh()

    def name_of(self, image: Path) -> str:
        try:
            return Path(os.path.relpath(image, self.path.parent)).as_posix()
        except ValueError:  # On Windows, no relative path leads to another drive.
            return image.as_posix()

    def add(self, answer: Answer) -> None:
        self._refresh()
        self._save([*self.rows, answer])

    def undo(self, answer: Answer) -> None:
        """Remove the latest such answer, unless another tab has done so."""
        self._refresh()
        if answer in self.rows:
            latest = len(self.rows) - 1 - self.rows[::-1].index(answer)
            self._save(self.rows[:latest] + self.rows[latest + 1 :])

    def _save(self, rows: list[Answer]) -> None:
        content = csv_text([Answer._fields, *rows]).encode()
        try:
            with atomic_write(self.path) as draft:
                draft.write_bytes(content)
                if self.path.is_file():
                    shutil.copymode(self.path, draft)
        except OSError as error:
            raise UserError(f"Cannot write to {self.path}: {error.strerror}") from None
        self.rows, self._content = rows, content

    def _refresh(self) -> None:
        try:
            if self.path.exists() and (content := self.path.read_bytes()) != self._content:
                self.rows, self._content = _read(self.path) if content.strip() else [], content
        except (OSError, UserError) as error:
            raise UserError(
                f"Cannot add to {self.path}: {error}. Mend it, or name another file with --out."
            ) from None


def _read(path: Path) -> list[Answer]:
    """Read the table however a spreadsheet saved it, unless writing it again would lose a cell."""
    table = read_delimited(path, lambda _: False)
    top = next(filter(None, map(plain, path.read_text("utf-8-sig").splitlines())), "")
    if top != "".join(Answer._fields):
        raise UserError(f"its first line is not {','.join(Answer._fields)}")
    rows = []
    for place, row in table.rows:
        cells = [FORMULA_QUOTE.sub("", cell) for cell in row if cell]
        if len(cells) != len(Answer._fields) or plain(cells[-1]) not in ANSWERS:
            raise UserError(f"{place} is not two images and {'/'.join(ANSWERS)}")
        rows.append(Answer(cells[0], cells[1], plain(cells[2])))
    return rows
