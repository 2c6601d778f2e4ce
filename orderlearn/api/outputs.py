"""Writing where the user asked, without losing what is there."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from orderlearn.core.errors import UserError


def check_out(folder: Path, overwrite: bool) -> None:
    """Called before the work, so that none is done in vain."""
    if (folder.exists() or folder.is_symlink()) and not folder.is_dir():
        raise UserError(f"{folder} is a file or a broken link; name a folder to write to")
    try:
        if folder.exists() and any(folder.iterdir()) and not overwrite:
            raise UserError(f"{folder} is not empty. Name another folder, or pass --overwrite.")
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        TemporaryDirectory(dir=nearest).cleanup()
    except OSError as error:
        raise UserError(f"Cannot write to {folder}: {error.strerror}") from None


@contextmanager
def writing(folder: Path, overwrite: bool) -> Iterator[Path]:
    """A scratch folder whose files, once all are written, move into `folder`. Others there stay."""
    check_out(folder, overwrite)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder, prefix=".writing") as scratch:
            yield Path(scratch)
            for file in [path for path in Path(scratch).rglob("*") if path.is_file()]:
                target = folder / file.relative_to(scratch)
                target.parent.mkdir(parents=True, exist_ok=True)
                file.replace(target)
    except OSError as error:
        raise UserError(f"Cannot write to {folder}: {error}") from None
