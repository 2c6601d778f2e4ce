"""Writing files and folders atomically, so that a killed run leaves no partial output."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

# Every temporary file that orderlearn makes in a user's folder starts with this prefix.
TEMPORARY = ".orderlearn-"
LOCK = f"{TEMPORARY}lock"


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a draft path for a file or a new folder, and rename it to `path` once it is written.

    The draft has a fixed name, so the next run clears what a killed one left.
    """
    draft = path.with_name(f"{path.name}.draft")
    with _cleaning_up(draft):
        yield draft
        flush(draft)
        draft.replace(path)


@contextmanager
def adding_to(folder: Path) -> Iterator[Path]:
    """Yield an empty scratch folder, and move its files into `folder` once all are written.

    Other files in `folder` stay. A lock makes a second run wait until the first is done.
    """
    scratch = folder / f"{TEMPORARY}draft"
    with locked_folder(folder), _cleaning_up(scratch):
        scratch.mkdir()
        yield scratch
        flush(scratch)
        move_into(scratch, folder)


@contextmanager
def _cleaning_up(draft: Path) -> Iterator[None]:
    remove(draft)
    try:
        yield
    finally:
        with suppress(OSError):  # This must not hide the error that interrupted the writing.
            remove(draft)


def flush(path: Path) -> None:
    """Wait until a file, or every file in a folder, is on the disk."""
    for file in files_in(path):
        with file.open("rb+") as written:  # Windows can only flush a file that is open for writing.
            os.fsync(written.fileno())


def move_into(source: Path, target: Path) -> None:
    """Rename `source` to `target`. Two folders are merged, so the target's other files stay."""
    if source.is_dir() and target.is_dir():
        for entry in sorted(source.iterdir()):
            move_into(entry, target / entry.name)
        source.rmdir()
    else:
        source.replace(target)


@contextmanager
def locked_folder(folder: Path) -> Iterator[None]:
    """Create `folder`, and wait until no other run is writing to it."""
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder / LOCK):
        yield


@contextmanager
def locked(path: Path, wait: bool = True) -> Iterator[None]:
    """Hold a lock file, and delete it afterwards. Without `wait`, raise `filelock.Timeout`.

    The operating system releases the lock when its process ends, however that happens.
    """
    lock = FileLock(path)
    lock.acquire(blocking=wait)
    try:
        yield
    finally:
        # On POSIX the file is deleted before the release, as later it could be another run's lock.
        # filelock retries if the file that it has locked turns out to be deleted. Windows refuses
        # to delete an open file, so there it is safe to delete it after the release.
        deleted = _try_to_delete(path)
        lock.release()
        if not deleted:
            _try_to_delete(path)


def _try_to_delete(path: Path) -> bool:
    try:
        path.unlink(missing_ok=True)
    except OSError:
        return False
    return True


def files_in(path: Path) -> list[Path]:
    found = [path] if path.is_file() else path.rglob("*")
    files = (file for file in found if file.is_file() and "__pycache__" not in file.parts)
    return sorted(files, key=lambda file: file.parts)  # Windows would compare paths ignoring case.


def remove(path: Path) -> None:
    """Delete a file or a folder, if it exists."""
    try:
        _remove(path)
    except PermissionError:
        # Windows refuses to delete read-only files, such as copies out of DVC's cache.
        for file in files_in(path):
            if not file.is_symlink():
                file.chmod(file.stat().st_mode | stat.S_IWRITE)
        _remove(path)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
