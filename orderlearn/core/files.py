"""Files and folders that appear whole, or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """Where to write the file or folder that becomes `path` once it is all on the disk."""
    draft = path.with_name(f"{path.name}.draft")
    remove(draft)
    yield draft
    for file in files_in(draft):
        with file.open("rb+") as written:
            os.fsync(written.fileno())
    draft.replace(path)


def move_into(folder: Path, target: Path) -> None:
    """In one step if `target` is new. Otherwise entry by entry, and its other entries stay."""
    if not target.exists():
        folder.replace(target)
        return
    for entry in folder.iterdir():
        remove(target / entry.name)
        entry.replace(target / entry.name)


def files_in(path: Path) -> list[Path]:
    found = [path] if path.is_file() else path.rglob("*")
    return sorted(file for file in found if file.is_file() and "__pycache__" not in file.parts)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
