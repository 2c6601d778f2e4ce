"""Turn the files, folders and tables that a user names into a list of image files."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any, cast

import numpy as np

from orderlearn.core.errors import UserError, some
from orderlearn.core.progress import note
from orderlearn.data.images.files import ImageFile, is_image_file, visible_files
from orderlearn.data.images.in_memory import InMemory, Pixels
from orderlearn.data.own_data.layout import Layout, is_table

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]
OneImage = str | PathLike[str] | Pixels
Images = OneImage | Iterable[OneImage]


def image_file(image: OneImage, number: int) -> ImageFile:
    """An image in memory is named by its place among the images given."""
    if isinstance(image, str | PathLike):
        return Path(image)
    if not isinstance(image, Pixels):
        kind = type(image).__name__
        raise UserError(f"An image is a path, a PIL image, a NumPy array or bytes, not {kind}")
    return InMemory(f"image {number}", image)


def expand_images(images: Images, layout: Layout) -> list[ImageFile]:
    """Do as `expand` does, and also take images in memory, or a batch of them as one array."""
    is_list = isinstance(images, np.ndarray) and (images.ndim > 3 or images.dtype.kind in "OU")
    if not is_list and (isinstance(images, str | Pixels) or not isinstance(images, Iterable)):
        images = [images]
    given = [image_file(image, number) for number, image in enumerate(cast(Any, images), 1)]
    if not any(isinstance(file, InMemory) for file in given):
        return [*expand(cast(list[Path], given), layout)]
    found = ([file] if isinstance(file, InMemory) else expand(file, layout) for file in given)
    return [file for files in found for file in files]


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
    if not table:
        return [path]
    # The readers of tables are slow to import.
    from orderlearn.data.own_data.comparisons import compared_images, holds_comparisons
    from orderlearn.data.own_data.labels import listed_images

    if holds_comparisons(path, layout or Layout()):
        return compared_images(path, layout or Layout())
    return listed_images(path, layout)


def _images_in(folder: Path) -> list[Path]:
    unlisted: list[Path] = []
    found = visible_files(folder, on_error=lambda error: unlisted.append(Path(error.filename)))
    images = set(filter(is_image_file, found))
    if others := [path for path in found if path not in images]:
        note(f"Skipped {len(others):,}, linked folders or no known kind of image: {some(others)}")
    return sorted([*images, *unlisted])
