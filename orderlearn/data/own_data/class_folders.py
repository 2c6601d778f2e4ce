"""A folder of class folders, each named after the label of the images in it."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NoReturn

from orderlearn.data.images.files import STRAY, is_hidden, is_image, is_image_file
from orderlearn.data.own_data.entries import MAX_ROWS, Entry, check_rows
from orderlearn.data.own_data.locate import Locator
from orderlearn.data.own_data.search import with_file


def read_class_folders(root: Path) -> list[Entry]:
    entries = list(islice(map(_with_valid_name, _entries(root)), MAX_ROWS + 1))
    check_rows(len(entries))
    locator = Locator(root)
    return [with_file(entry, locator) for entry in entries]


def _entries(root: Path) -> Iterator[Entry]:
    for name in _visible([child.name for child in root.iterdir()]):
        if (root / name).is_dir():
            yield from _class_entries(root, name)
        elif is_image(name):
            yield Entry("top folder", name, fault="outside any class folder")


def _class_entries(root: Path, label: str) -> Iterator[Entry]:
    # A glob would silently skip linked and unreadable folders.
    place = f"folder {label!r}"
    for folder, inner, files in os.walk(root / label, onerror=_raise):
        here = Path(folder).relative_to(root).as_posix()
        inner[:] = _visible(inner)
        for name in _visible(files):
            if is_image_file(Path(folder, name)):
                yield Entry(place, f"{here}/{name}", label.strip())
            elif not STRAY.search(name):
                yield Entry(place, f"{here}/{name}", fault="no known kind of image")
        for name in inner:
            if Path(folder, name).is_symlink():
                yield Entry(place, f"{here}/{name}", fault="a linked folder, which is not followed")


def _visible(names: list[str]) -> list[str]:
    return sorted(name for name in names if not is_hidden(name))


def _with_valid_name(entry: Entry) -> Entry:
    """Mark the entry as faulty if its name is not valid UTF-8, which tables and reports need."""
    place, image = (text.encode(errors="replace").decode() for text in entry[:2])
    return entry if image == entry.image else Entry(place, image, fault="its name is not UTF-8")


def _raise(error: OSError) -> NoReturn:
    raise error
