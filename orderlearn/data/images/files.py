"""Finding image files among the other files in a folder, and reading them."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from orderlearn.data.images.in_memory import InMemory

ImageFile = Path | InMemory

SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".avif"}
SUFFIXES |= {".heic", ".heif", ".ppm", ".pgm", ".jfif", ".dcm", ".dicom"}
STRAY = re.compile(r"(^|[/\\])(\._[^/\\]*|\.DS_Store|Thumbs\.db|desktop\.ini)$", re.IGNORECASE)
DICOM_HEADER = 132  # A DICOM file starts with 128 free bytes and then "DICM".


def _raise_unless_missing(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError | NotADirectoryError):
        raise error


def visible_files(
    folder: Path, pattern: str = "*", on_error: Callable[[OSError], None] = _raise_unless_missing
) -> list[Path]:
    """List files and links at any depth, sorted, without what operating systems leave behind.

    `on_error` is called for each folder that cannot be listed, which a glob would skip silently.
    """
    found = []
    for parent, inner, files in os.walk(folder, onerror=on_error):
        inner[:] = [name for name in inner if not is_hidden(name)]
        links = [name for name in inner if os.path.islink(Path(parent, name))]  # noqa: PTH114
        names = (name for name in files + links if not (is_hidden(name) or STRAY.search(name)))
        found += [Path(parent, name) for name in names]
    return sorted(path for path in found if path.match(pattern))


def image_files(folder: Path) -> list[Path]:
    return [path for path in visible_files(folder) if is_image(path.name)]


def is_hidden(name: str) -> bool:
    return name.startswith((".", "__MACOSX"))


def is_image(name: str) -> bool:
    return name[name.rfind(".") :].lower() in SUFFIXES


def is_image_file(path: Path) -> bool:
    """Check the extension, or else the content, as scanners save DICOM files without one."""
    if is_image(path.name):
        return True
    try:
        if path.name.upper() == "DICOMDIR" or not path.is_file():  # DICOMDIR is only an index.
            return False
        with path.open("rb") as file:
            return is_dicom(file.read(DICOM_HEADER))
    except OSError:
        return False


def is_dicom(data: bytes) -> bool:
    return data[:DICOM_HEADER][128:] == b"DICM"


def read_file(path: ImageFile) -> bytes | OSError:
    """Return a file's bytes or the error, so that one bad file does not stop a run."""
    try:
        if isinstance(path, Path) and path.is_dir():
            os.scandir(path).close()  # Fails with the reason why the folder cannot be listed.
        return path.read_bytes()
    except OSError as error:
        return error


def cause(error: OSError) -> str:
    """Return the system's text for an error, such as "permission denied", without the path."""
    return (error.strerror or "cannot be opened").lower()
