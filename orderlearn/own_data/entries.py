"""What a table or a folder says about each image, while it is all still text."""

import unicodedata
from typing import NamedTuple

from orderlearn.core.errors import UserError

MAX_ROWS = 2_000_000


class Entry(NamedTuple):
    place: str  # for messages: "line 7", "folder 'mild'"
    image: str
    label: str = ""
    subject: str = ""
    group: str = ""
    split: str = ""
    fault: str = ""  # a reason to skip it that is already known


def composed(text: str) -> str:
    """macOS writes an accent apart from its letter; other systems join the two."""
    return unicodedata.normalize("NFC", text)


def folded(text: str) -> str:
    return composed(text.strip().casefold())


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise UserError(f"over the limit of {MAX_ROWS:,} rows or images; use a sample of them")
