"""Turn the files, folders and tables that a user names into a list of image files."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from orderlearn.core.errors import UserError, some
from orderlearn.core.progress import note
from orderlearn.data.images.files import is_image_file, visible_files
from orderlearn.data.own_data.comparisons import compared_images, holds_comparisons
from orderlearn.data.own_data.labels import listed_images
from orderlearn.data.own_data.layout import Layout, is_table

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]


def expand(paths: Paths, layout: Layout | None = None) -> list[Path]:
    """List files as given, each folder's images by name, and each table's images in its order.

    A folder that cannot be listed stays in the list. Reading it fails in the same way, so it
    gets an `unreadable` row with the cause.
    """
    named = [Path(path) for path in ([paths] if isinstance(paths, str | PathLike) else paths)]
    if missing := [path for path in named if _is_missing(path)]:
        raise UserError(f"No such file or folder: {some(missing)}")
    files = [file for path in named for file in _images_of(path, layout)]
    if not files:
        raise UserError(f"There are no images in: {some(named)}")
    return files


def _is_missing(path: Path) -> bool:
    try:
        path.stat()
    except OSError as error:  # A path inside a locked folder may well exist.
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def _images_of(path: Path, layout: Layout | None) -> list[Path]:
    try:
        folder, table = path.is_dir(), is_table(path)
    except OSError:
        return [path]
    if folder:
        return _images_in(path)
    if table and holds_comparisons(path, layout or Layout()):
        return compared_images(path, layout or Layout())
    return listed_images(path, layout) if table else [path]


def _images_in(folder: Path) -> list[Path]:
    unlisted: list[Path] = []
    found = visible_files(folder, on_error=lambda error: unlisted.append(Path(error.filename)))
    images = set(filter(is_image_file, found))
    if others := [path for path in found if path not in images]:
        note(f"Skipped {len(others):,}, linked folders or no known kind of image: {some(others)}")
    return sorted([*images, *unlisted])
