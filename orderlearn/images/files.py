"""Finding image files among the other files in a folder."""

import re
from pathlib import Path

SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".avif"}
SUFFIXES |= {".heic", ".heif", ".ppm", ".pgm", ".jfif"}
STRAY = re.compile(r"(^|[/\\])(\._[^/\\]*|\.DS_Store|Thumbs\.db|desktop\.ini)$", re.IGNORECASE)


def visible_files(folder: Path, pattern: str = "*") -> list[Path]:
    """Files and links at any depth, sorted, without what operating systems leave behind."""
    return sorted(
        path
        for path in folder.rglob(pattern)
        if not any(is_hidden(part) for part in path.relative_to(folder).parts)
        and not STRAY.search(path.name)
        and (path.is_symlink() or not path.is_dir())
    )


def image_files(folder: Path) -> list[Path]:
    return [path for path in visible_files(folder) if is_image(path.name)]


def is_hidden(name: str) -> bool:
    return name.startswith((".", "__MACOSX"))


def is_image(name: str) -> bool:
    return name[name.rfind(".") :].lower() in SUFFIXES


def read_file(path: Path) -> bytes:
    """A file that cannot be opened reads as empty, and so is reported as unreadable."""
    try:
        return path.read_bytes()
    except OSError:
        return b""
