"""The rows that `predict` and `compare` give."""

import math
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from orderlearn.core.errors import UserError, some
from orderlearn.core.progress import note
from orderlearn.images.files import is_image, visible_files
from orderlearn.models.card import Card

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]


class Prediction(NamedTuple):
    image: str
    estimate: float | str | None
    low: float | str | None
    high: float | str | None
    status: str
    at_edge: bool | None
    chain: str | None
    note: str


class Comparison(NamedTuple):
    first: str
    second: str
    answer: str  # the first is "higher" than, "similar" to or "lower" than the second
    p_higher: float
    p_similar: float
    p_lower: float


def expand(paths: Paths) -> list[Path]:
    """Files as given, and each folder's images by name."""
    named = [Path(path) for path in ([paths] if isinstance(paths, str | PathLike) else paths)]
    if missing := [path for path in named if not path.exists()]:
        raise UserError(f"No such file or folder: {some(missing)}")
    files = [file for path in named for file in (_images_in(path) if path.is_dir() else [path])]
    if not files:
        raise UserError(f"There are no images in: {some(named)}")
    return files


def _images_in(folder: Path) -> list[Path]:
    found = visible_files(folder)
    if others := [path for path in found if not is_image(path.name)]:
        note(f"Skipped {len(others):,}, linked folders or no known kind of image: {some(others)}")
    return [path for path in found if is_image(path.name)]


def as_labels(card: Card, estimate: float, low: float, high: float) -> list[float] | list[str]:
    """In the user's own terms: grades by name, and numbers to a hundredth of a rank."""
    if card.grades:
        return [card.grades[int(place)] for place in (estimate, low, high)]
    digits = max(0, 2 - math.floor(math.log10(card.ranks[1] - card.ranks[0])))
    return [round(float(value), digits) for value in (estimate, low, high)]
