"""A folder of class folders, each named after the label of the images in it."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NoReturn

from orderlearn.core.errors import UserError
from orderlearn.images.files import STRAY, is_hidden, is_image
from orderlearn.own_data.entries import MAX_ROWS, Entry, check_rows, folded
from orderlearn.own_data.values import SPLITS


def read_folders(root: Path) -> list[Entry]:
    entries = list(islice(map(_with_valid_name, _entries(root)), MAX_ROWS + 1))
    check_rows(len(entries))
    names = {folded(entry.label) for entry in entries if not entry.fault}
    if not names:
        raise UserError("no class folders with images; use one folder a label, or give a table")
    if names <= SPLITS.keys():
        raise UserError("its folders are splits, not labels; give one of them, or a table")
    return entries


def _entries(root: Path) -> Iterator[Entry]:
    for name in _visible([child.name for child in root.iterdir()]):
        if (root / name).is_dir():
            yield from _class_entries(root, name)
        elif is_image(name):
            yield Entry("top folder", name, fault="outside any class folder")


def _class_entries(root: Path, label: str) -> Iterator[Entry]:
    # Not a glob, which passes over linked and unreadable folders in silence.
    place = f"folder {label!r}"
    for folder, inner, files in os.walk(root / label, onerror=_stop):
        here = Path(folder).relative_to(root).as_posix()
        inner[:] = _visible(inner)
        for name in _visible(files):
            if is_image(name):
                yield Entry(place, f"{here}/{name}", label.strip())
            elif not STRAY.search(name):
                yield Entry(place, f"{here}/{name}", fault="no known kind of image")
        for name in inner:
            if Path(folder, name).is_symlink():
                yield Entry(place, f"{here}/{name}", fault="a linked folder, which is not followed")


def _visible(names: list[str]) -> list[str]:
    return sorted(name for name in names if not is_hidden(name))


def _with_valid_name(entry: Entry) -> Entry:
    """Tables and models hold names as UTF-8."""
    place, image = (text.encode(errors="replace").decode() for text in entry[:2])
    return entry if image == entry.image else Entry(place, image, fault="its name is not UTF-8")


def _stop(error: OSError) -> NoReturn:
    raise error
