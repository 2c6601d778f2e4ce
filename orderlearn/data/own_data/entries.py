"""The raw entries of a table or a folder, before their text is parsed into labels."""

import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

from orderlearn.core.errors import UserError

MAX_ROWS = 2_000_000


class Found(NamedTuple):
    """The file that a name in a table stands for."""

    image: str  # The file's name, spelt as it is on the disk.
    path: str
    real: str  # The path with the folder's links resolved, which reveals repeated rows.


class Entry(NamedTuple):
    place: str  # Where the entry came from, such as "line 7" or "folder 'mild'".
    image: str
    label: str = ""
    subject: str = ""
    group: str = ""
    split: str = ""
    fault: str = ""  # The reason to skip the entry, if one is already known.
    file: Found | None = None


@dataclass
class Listing:
    """The entries of a table or a folder, and what to tell the user about how they were read."""

    entries: list[Entry]
    notes: list[str] = field(default_factory=list)
    separator: str = ""  # The delimiter, if the source is a text table.


def composed(text: str) -> str:
    """Join accents to their letters. macOS stores them apart, and other systems do not."""
    return unicodedata.normalize("NFC", text)


def folded(text: str) -> str:
    """Normalise text for comparisons that ignore letter case and differences in white space."""
    return composed(" ".join(text.split()).casefold())


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise UserError(f"over the limit of {MAX_ROWS:,} rows or images; use a sample of them")
