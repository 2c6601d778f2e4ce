"""Searching for a table's images when its paths are wrong, and for images that it does not list."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from orderlearn.core.errors import UserError, some
from orderlearn.data.images.files import is_hidden, is_image
from orderlearn.data.own_data.entries import MAX_ROWS, Entry, Found, folded
from orderlearn.data.own_data.locate import Locator
from orderlearn.data.own_data.values import side_named

TRIED_ROWS = 200
# This matches the paths under which Label Studio stores uploaded files.
UPLOAD = re.compile(r"(?:.*/)?upload/(?:\d+/)?[0-9a-f]{8}-([^/]+)")
ADDRESS = re.compile(r".*/local-files/?\?d=([^&]*).*|\w+://[^/]*([^?]*).*")


class SeveralUploadsError(UserError):
    """Several files have the original name of an uploaded file."""


class Search(Locator):
    """Finds files at any depth under `root` by the ends of their paths."""

    def __init__(self, root: Path, side: str) -> None:
        super().__init__(root)
        self.side = side  # A table such as test.csv must not match the images in train/.

    @cached_property
    def index(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for image in images_under(self.root):
            folder, _, name = image.rpartition("/")
            if not self.side or side_named(folder.partition("/")[0]) in ("", self.side):
                for key in {folded(name), folded(name.rpartition(".")[0]), _as_uploaded(name)}:
                    index[key].append(image)
        return dict(index)

    def find(self, image: str, place: str) -> Found | None:
        typed = image.replace("\\", "/")
        if address := ADDRESS.fullmatch(typed):
            typed = unquote(address[1] or address[2] or "")
        parts = [part for part in folded(typed).split("/") if part not in ("", ".", "..")]
        named = self.index.get(parts[-1], []) if parts else []
        overlaps = {file: _overlap(parts[:-1], folded(file).split("/")[:-1]) for file in named}
        best = max(overlaps.values(), default=0)
        found, error = [file for file in named if overlaps[file] == best > 0], UserError
        if not found and (upload := UPLOAD.fullmatch(typed)):
            found, error = self.index.get(_as_uploaded(unquote(upload[1])), []), SeveralUploadsError
        if len(found) > 1:
            raise error(
                f"{place}: {image!r} could be {some(sorted(found), 3)};"
                " write its path, or name the images' folder with --images"
            )
        return super().find(found[0], place) if found else None


def _overlap(typed: list[str], real: list[str]) -> int:
    """Score how well two folder paths agree. The score is 0 unless one ends with the other."""
    shared = min(len(typed), len(real))
    if typed[len(typed) - shared :] != real[len(real) - shared :]:
        return 0
    return 1 + shared + (typed == real)


def _as_uploaded(name: str) -> str:
    """Spell a name as Label Studio does, with _ for spaces and no punctuation but . and -."""
    return "/" + re.sub(r"[^-\w.]", "", folded(name).replace(" ", "_"))


class ImageFinder:
    """Looks for a table's images in several places, from the most to the least likely."""

    def __init__(self, table: Path, images: Path | None) -> None:
        if images is not None and not images.is_dir():
            raise UserError(f"--images {images} is not a folder")
        self.table, self.root = table, images or table.parent

    @cached_property
    def _locators(self) -> list[Locator]:
        stem = folded(self.table.stem)
        usual = [stem, f"{stem}_images", "images"]
        beside = [child for child in self.root.iterdir() if folded(child.name) in usual]
        beside = sorted(filter(Path.is_dir, beside), key=lambda c: usual.index(folded(c.name)))
        inner = [Locator(child, f"{child.name}/") for child in beside]
        return [Locator(self.root), *inner, Search(self.root, side_named(stem))]

    def is_file(self, name: str) -> bool:
        try:
            return any(locator.find(name, "") for locator in self._locators)
        except UserError:  # The name matches several files.
            return True
        except (OSError, ValueError):  # A title may be too long for a path.
            return False

    def locate(self, entries: Sequence[Entry]) -> list[Entry]:
        """Find each entry's file.

        All rows are looked up in the same place. Otherwise a row whose file is missing
        could take a different picture that has the same name in another folder.
        """
        wanted = [entry for entry in entries if entry.image and not entry.fault]
        tried = wanted[:: len(wanted) // TRIED_ROWS + 1]
        counts = {}
        for locator in self._locators:
            counts[locator] = sum(with_file(entry, locator) != entry for entry in tried)
            if 2 * counts[locator] >= len(tried):
                break
        best = max(counts, key=counts.__getitem__)
        return [with_file(entry, best) for entry in entries]


def with_file(entry: Entry, locator: Locator) -> Entry:
    try:
        return entry if entry.fault else entry._replace(file=locator.find(entry.image, entry.place))
    except SeveralUploadsError:
        return entry._replace(fault="several files have its original name")


def unlisted(entries: Sequence[Entry], root: Path) -> list[str]:
    """List the images that no entry names, under the common folder of those that are named."""
    files = [entry.file for entry in entries if entry.file]
    listed = {os.path.normpath(file.path) for file in files}
    inside = os.path.join(os.path.abspath(root), "")  # noqa: PTH100, PTH118 (links stay as typed)
    folders = {path.rpartition(os.sep)[0] + os.sep for path in listed}
    if folders and all(folder.startswith(inside) for folder in folders):
        top = Path(os.path.commonpath(list(folders)))
        return [
            name for name in images_under(top) if os.path.normpath(f"{top}/{name}") not in listed
        ]
    # The folder above scattered images may be a whole disk, so only their own folders are counted.
    names = (
        (folder, name) for folder in sorted(folders) for name in images_under(Path(folder), False)
    )
    return [name for folder, name in names if folder + name not in listed]


def images_under(root: Path, deep: bool = True) -> Iterator[str]:
    """Yield relative paths of images. The walk has a limit, since `root` may be a home folder."""
    seen = 0
    for folder, inner, files in os.walk(root):
        inner[:] = sorted(name for name in inner if deep and not is_hidden(name))
        here = Path(folder).relative_to(root).as_posix() + "/"
        for name in sorted(files):
            if is_image(name) and not is_hidden(name):
                yield here.removeprefix("./") + name
        if (seen := seen + len(files) + len(inner)) > MAX_ROWS:
            return
