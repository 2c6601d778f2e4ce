"""The table of comparisons that `judge` writes."""

import csv
import io
import os
from pathlib import Path
from typing import NamedTuple

from orderlearn.core.errors import UserError
from orderlearn.core.files import atomic_write
from orderlearn.data.own_data.comparisons import FORMULA_QUOTE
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
        self.path, self.rows, self._text = path, list[Answer](), ""
        self._refresh()

    def name_of(self, image: Path) -> str:
        try:
            return Path(os.path.relpath(image, self.path.parent)).as_posix()
        except ValueError:  # On Windows, no relative path leads to another drive.
            return image.as_posix()

    def add(self, answer: Answer) -> None:
        self._refresh()
        start = self._text.removesuffix("\n") + "\n" if self.rows else csv_text([Answer._fields])
        self._save([*self.rows, answer], start + csv_text([answer]))

    def undo(self, answer: Answer) -> None:
        """Remove the latest such answer, unless another tab has done so."""
        self._refresh()
        if answer in self.rows:
            latest = len(self.rows) - 1 - self.rows[::-1].index(answer)
            rows = self.rows[:latest] + self.rows[latest + 1 :]
            self._save(rows, csv_text([Answer._fields, *rows]))

    def _save(self, rows: list[Answer], text: str) -> None:
        try:
            with atomic_write(self.path) as draft:
                draft.write_bytes(text.encode())
        except OSError as error:
            raise UserError(f"Cannot write to {self.path}: {error.strerror}") from None
        self.rows, self._text = rows, text

    def _refresh(self) -> None:
        try:
            text = self.path.read_bytes().decode("utf-8-sig") if self.path.exists() else self._text
            if text != self._text:
                self.rows, self._text = _parse(text), text
        except (OSError, ValueError, csv.Error) as error:
            raise UserError(
                f"Cannot add to {self.path}: {error}. Mend it, or name another file with --out."
            ) from None


def _parse(text: str) -> list[Answer]:
    reader = csv.reader(io.StringIO(text, newline=""), strict=True)
    filled = ([FORMULA_QUOTE.sub("", cell) for cell in row] for row in reader if any(row))
    if tuple(next(filled, Answer._fields)) != Answer._fields:
        raise ValueError(f"its first line is not {','.join(Answer._fields)}")
    rows = []
    for row in filled:
        if len(row) != len(Answer._fields) or row[-1] not in ANSWERS:
            raise ValueError(f"line {reader.line_num} is not two images and {'/'.join(ANSWERS)}")
        rows.append(Answer(*row))
    return rows
