"""Finding the file that a name in a table means, despite differences in case or extension."""

import os
from pathlib import Path

from orderlearn.core.errors import UserError, some
from orderlearn.data.images.files import is_image
from orderlearn.data.own_data.entries import Found, composed, folded


class Folder:
    """A folder's contents, listed once and indexed for many look-ups."""

    def __init__(self, path: Path, prefix: str) -> None:
        self.path, self.prefix, self.real = path, prefix, os.path.realpath(path)
        self.inner: dict[str, Folder] = {}
        self.names: dict[tuple[str, bool], list[str]] = {("..", False): [".."]}
        self.stems: dict[str, list[str]] = {}
        with os.scandir(path) as children:
            for child in children:
                if child.is_file() or child.is_dir():  # A broken link is neither.
                    key = folded(child.name), child.is_file()
                    self.names.setdefault(key, []).append(child.name)
                    if child.is_file() and is_image(child.name):
                        self.stems.setdefault(key[0].rpartition(".")[0], []).append(child.name)

    def match(self, name: str, is_file: bool, place: str) -> str | None:
        """Find the child with this name in any letter case, or else the image with this stem."""
        alike = self.names.get((folded(name), is_file), [])
        if is_file and name and not alike:
            alike = self.stems.get(folded(name), [])
            alike = [other for other in alike if other.rpartition(".")[0] == name] or alike
        if name in alike:
            return name
        alike = [other for other in alike if composed(other) == composed(name)] or alike
        if len(alike) > 1:
            raise UserError(f"{place}: {name!r} could be {some(sorted(alike))}; spell it exactly")
        return alike[0] if alike else None

    def enter(self, name: str) -> "Folder":
        if name not in self.inner:
            self.inner[name] = Folder(self.path / name, f"{self.prefix}{name}/")
        return self.inner[name]


class Locator:
    """Finds the files whose paths are given from `root`. Their names get `prefix` in front."""

    def __init__(self, root: Path, prefix: str = "") -> None:
        self.root, self.prefix = root.absolute(), prefix
        self.folders: dict[str, Folder | None] = {}

    def find(self, image: str, place: str) -> Found | None:
        head, slash, name = image.replace("\\", "/").rpartition("/")
        if (typed := head + slash) not in self.folders:
            self.folders[typed] = self._folder(Path(typed), place)
        folder = self.folders[typed]
        if folder is None or (file := folder.match(name, True, place)) is None:
            return None
        return Found(folder.prefix + file, f"{folder.path}{os.sep}{file}", f"{folder.real}/{file}")

    def _folder(self, typed: Path, place: str) -> Folder | None:
        start = Path()
        if typed.is_absolute():
            # Start at the deepest folder that exists, as those above it may not allow listing.
            start = next((above for above in (typed, *typed.parents) if above.is_dir()), start)
            if not start.parts:  # The drive does not exist.
                return None
        prefix = start.as_posix().rstrip("/") + "/" if start.parts else ""
        folder = self.folders.get(prefix) or Folder(self.root / start, prefix or self.prefix)
        self.folders[prefix] = folder
        for part in typed.relative_to(start).parts:
            if (name := folder.match(part, False, place)) is None:
                return None
            folder = folder.enter(name)
        return folder
