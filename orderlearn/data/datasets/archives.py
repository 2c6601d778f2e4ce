"""Unpack a zip or tar archive, refusing unsafe paths and excessive sizes."""

import lzma
import tarfile
import zipfile
import zlib
from pathlib import Path, PureWindowsPath

from orderlearn.core.errors import UserError
from orderlearn.core.progress import progress

MAX_BYTES = 200 * 10**9
MAX_FILES = 2_000_000


def unpack(archive: Path, folder: Path) -> None:
    try:
        (_unzip if archive.suffix.lower() == ".zip" else _untar)(archive, folder)
    except tarfile.FilterError as error:
        raise UserError(f"{archive} is not safe to unpack: {error}") from None
    except (tarfile.TarError, zipfile.BadZipFile, EOFError, zlib.error, lzma.LZMAError):
        raise UserError(
            f"{archive} is damaged or cut short. Delete it and get a new copy."
        ) from None
    except OSError as error:
        raise UserError(f"Cannot unpack {archive}: {error}") from None


def _unzip(archive: Path, folder: Path) -> None:
    with zipfile.ZipFile(archive) as opened:
        members = opened.infolist()
        _check_size(archive, len(members), sum(member.file_size for member in members))
        # zipfile would silently shorten an unsafe path, and could overwrite another file.
        for name in opened.namelist():
            if (path := PureWindowsPath(name)).anchor or ".." in path.parts:
                raise UserError(f"{archive} is not safe to unpack: {name!r} leaves its folder")
        for member in progress(members, "Unpacking"):
            opened.extract(member, folder)


def _untar(archive: Path, folder: Path) -> None:
    size = 0
    with tarfile.open(archive) as opened:
        for count, member in enumerate(progress(opened, "Unpacking"), 1):
            size += member.size
            _check_size(archive, count, size)
            opened.extract(member, folder, set_attrs=False, filter="data")


def _check_size(archive: Path, files: int, size: int) -> None:
    if files > MAX_FILES or size > MAX_BYTES:
        raise UserError(
            f"{archive} unpacks to more than the limit of {MAX_FILES:,} files "
            f"or {MAX_BYTES // 10**9} GB"
        )
