"""The user's cache folder, which holds crops, features and the checkpoints of unfinished fits."""

import hashlib
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

ABANDONED_AFTER = 7 * 24 * 3600  # seconds


def location() -> Path | None:
    """The cache's own folder, or None if the cache is turned off."""
    given = os.environ.get("ORDERLEARN_CACHE") or user_cache_path("orderlearn", appauthor=False)
    return None if str(given).lower() == "off" else Path(given).expanduser() / "orderlearn-cache"


def _private(name: str) -> Path:
    """Create a folder inside the cache, which only this user can enter."""
    root = location()
    if root is None:
        raise FileNotFoundError("The cache is turned off")
    root.mkdir(0o700, parents=True, exist_ok=True)
    root.chmod(0o700)
    (root / name).mkdir(exist_ok=True)
    return root / name


@contextmanager
def checkpoint_folder(key: str) -> Iterator[Path | None]:
    """A folder for one fit's checkpoints, which is deleted only when the block ends normally."""
    with ExitStack() as held:
        folder: Path | None
        try:
            parent = _private("checkpoints")
            for old in parent.glob("*/"):
                with suppress(OSError), FileLock(f"{old}.lock", timeout=0):
                    if time.time() - old.stat().st_mtime > ABANDONED_AFTER:
                        shutil.rmtree(old)
            folder = parent / hashlib.sha256(key.encode()).hexdigest()[:32]
            held.enter_context(FileLock(f"{folder}.lock", timeout=0))
            folder.mkdir(exist_ok=True)
        except OSError:  # which includes the lock's Timeout
            folder = None
        yield folder
        if folder:
            shutil.rmtree(folder, ignore_errors=True)
