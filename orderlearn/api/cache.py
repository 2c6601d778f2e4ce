"""The user's cache folder, which holds crops, features and the checkpoints of unfinished fits."""

import hashlib
import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import diskcache
from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from orderlearn.core.errors import UserError
from orderlearn.core.files import remove
from orderlearn.core.progress import note

DEFAULT_GB = 10
KEPT_FITS = 8  # The checkpoints of this many unfinished fits are kept.
LOCK_TIMEOUT = 20  # Seconds to wait for another run to finish writing.


def location() -> Path | None:
    """Return the cache's folder, or None if the cache is turned off."""
    given = os.path.expandvars(os.environ.get("ORDERLEARN_CACHE", ""))
    if given.lower() == "off":
        return None
    if given:
        return Path(given, "orderlearn-cache").expanduser().absolute()
    return user_cache_path("orderlearn", appauthor=False)


def size_limit() -> int:
    given = os.environ.get("ORDERLEARN_CACHE_GB") or DEFAULT_GB
    with suppress(ValueError):
        if 0 < float(given) < 1e9:
            return round(float(given) * 1e9)
    raise UserError(f"ORDERLEARN_CACHE_GB must be a positive number of gigabytes, not {given!r}")


def digest(parts: Iterable[object]) -> bytes:
    """Hash a series of byte strings, and of other values by their `repr`."""
    total = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else ascii(part).encode()
        total.update(hashlib.sha256(data).digest())
    return total.digest()


class Cache(ExitStack):
    """A key-value store of bytes, used in a `with` block. After any failure it is turned off."""

    def __init__(self) -> None:
        super().__init__()
        self._entries: diskcache.Cache | None = None
        self._root = location()
        if self._root:
            settings = {
                "size_limit": size_limit(),
                "eviction_policy": "least-recently-used",
                "disk_min_file_size": 2**30,  # Values stored in separate files could be orphaned.
                "sqlite_mmap_size": 0,  # A disk error in a mapped file would kill the process.
            }
            with self._tolerating_failure():
                folder = _private_folder(self._root, "entries")
                self._entries = diskcache.Cache(folder, LOCK_TIMEOUT, _BytesOnly, **settings)
                self.callback(self._entries.close)
                self._entries.cull()  # The limit may have been lowered.

    def get(self, key: bytes) -> bytes | None:
        with self._tolerating_failure():
            if self._entries is not None and (entry := self._entries.get(key)):
                # SQLite does not notice a damaged value, so each starts with its own hash.
                known, value = entry[:32], entry[32:]
                return value if known == digest([key, value]) else None
        return None

    def put(self, key: bytes, value: bytes) -> bytes:
        with self._tolerating_failure():
            if self._entries is not None:
                self._entries.set(key, digest([key, value]) + value)
        return value

    @contextmanager
    def _tolerating_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # A damaged database can fail in any way.
            note(f"Going on without the cache in {self._root}: {str(error) or 'it is busy'}")
            self._entries = None
            self.close()
            if self._root and type(error) is sqlite3.DatabaseError:  # The database is damaged.
                shutil.rmtree(self._root / "entries", ignore_errors=True)


class _BytesOnly(diskcache.Disk):
    """Reads only bytes. diskcache's own reader would unpickle entries, which can run code."""

    def fetch(self, mode: int, filename: str | None, value: object, read: bool) -> object:
        return value


@contextmanager
def checkpoint_folder(key: str) -> Iterator[Path | None]:
    """Yield a folder for one fit's checkpoints, and delete it if the block ends normally.

    This yields None if the cache is off or unusable, or if a running fit has the same key.
    """
    with ExitStack() as held:
        folder = None
        if root := location():
            with suppress(OSError), _locked_checkpoints(root) as parent:  # Timeout is an OSError.
                own = parent / digest([key]).hex()[:32]
                held.enter_context(FileLock(f"{own}.lock", timeout=0))
                own.mkdir(exist_ok=True)
                folder = own
                _prune(parent, KEPT_FITS)
        yield folder
        if folder:
            shutil.rmtree(folder, ignore_errors=True)


def clear(root: Path) -> None:
    """Delete everything but the checkpoints of running fits."""
    with _locked_checkpoints(root) as parent:
        _prune(parent, 0)
    remove(root / "entries")


@contextmanager
def _locked_checkpoints(root: Path) -> Iterator[Path]:
    """Lock the checkpoints' parent folder, so that unused lock files can be deleted safely."""
    parent = _private_folder(root, "checkpoints")
    with FileLock(f"{parent}.lock", timeout=LOCK_TIMEOUT):
        yield parent


def _prune(parent: Path, keep: int) -> None:
    newest = sorted(parent.glob("*/"), key=os.path.getmtime, reverse=True)[:keep]
    for folder in {path.with_suffix("") for path in parent.iterdir()} - set(newest):
        with suppress(Timeout):
            with FileLock(f"{folder}.lock", timeout=0):
                remove(folder)
            remove(folder.with_suffix(".lock"))


def _private_folder(root: Path, name: str) -> Path:
    """Create a folder inside the cache, which only this user can enter."""
    root.mkdir(0o700, parents=True, exist_ok=True)
    root.chmod(0o700)
    (root / name).mkdir(exist_ok=True)
    return root / name
