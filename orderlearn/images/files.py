"""Finding image files among the other files in a folder."""

from pathlib import Path

SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".avif"}
SUFFIXES |= {".heic", ".heif", ".ppm", ".pgm", ".jfif"}


def visible_files(folder: Path, pattern: str = "*") -> list[Path]:
    """Files at any depth, sorted, without what operating systems leave behind."""
    return sorted(
        path
        for path in folder.rglob(pattern)
        if not any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
        and not path.is_dir()
    )


def image_files(folder: Path) -> list[Path]:
    return [path for path in visible_files(folder) if path.suffix.lower() in SUFFIXES]


def read_file(path: Path) -> bytes:
    """A file that cannot be opened reads as empty, and so is reported as unreadable."""
    try:
        return path.read_bytes()
    except OSError:
        return b""
