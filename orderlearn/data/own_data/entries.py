"""What a table or a folder says about each image, while it is all still text."""

import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

from orderlearn.core.errors import UserError

MAX_ROWS = 2_000_000


class Found(NamedTuple):
    """The file that a name in a table stands for."""

    image: str  # its name as the disk spells it
    path: str
    real: str  # the same for every route to the file's folder


class Entry(NamedTuple):
    place: str  # for messages: "line 7", "folder 'mild'"
    image: str
    label: str = ""
    subject: str = ""
    group: str = ""
    split: str = ""
    fault: str = ""  # a reason to skip it that is already known
    file: Found | None = None


@dataclass
class Listing:
    """The entries of a table or a folder, and what to tell the user about how they were read."""

    entries: list[Entry]
    notes: list[str] = field(default_factory=list)
    separator: str = ""  # between the cells of a text table


def composed(text: str) -> str:
    """Join accents to their letters. macOS stores them apart, and other systems do not."""
    return unicodedata.normalize("NFC", text)


def folded(text: str) -> str:
    """The text for comparisons that ignore letter case, and the kind and number of spaces."""
    return composed(" ".join(text.split()).casefold())


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise UserError(f"over the limit of {MAX_ROWS:,} rows or images; use a sample of them")
