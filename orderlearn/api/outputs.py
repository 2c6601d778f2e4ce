"""Writing to a user's output folder without losing the files that it already holds."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from orderlearn.core.errors import UserError
from orderlearn.core.files import TEMPORARY, adding_to


def check_out(folder: Path, overwrite: bool) -> None:
    """Refuse a folder that cannot or must not be written to, before any work is done."""
    if (folder.exists() or folder.is_symlink()) and not folder.is_dir():
        raise UserError(f"{folder} is a file or a broken link; name a folder to write to")
    try:
        entries = folder.iterdir() if folder.exists() else ()
        # Temporary files from a killed run do not count, since the next run deletes them.
        if not overwrite and any(not entry.name.startswith(TEMPORARY) for entry in entries):
            raise UserError(f"{folder} is not empty. Name another folder, or pass --overwrite.")
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        probe = nearest / f"{TEMPORARY}probe"
        probe.touch()
        probe.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"Cannot write to {folder}: {error.strerror}") from None


@contextmanager
def writing(folder: Path, overwrite: bool) -> Iterator[Path]:
    """Yield a scratch folder whose files move into `folder` once all are written."""
    check_out(folder, overwrite)
    try:
        with adding_to(folder) as scratch:
            yield scratch
    except OSError as error:
        raise UserError(f"Cannot write to {folder}: {error}") from None
