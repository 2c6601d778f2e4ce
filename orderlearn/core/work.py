"""Resuming a stage. Its checkpoints lie beside its output, which DVC deletes before each run."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import Timeout

from orderlearn.core.errors import UserError
from orderlearn.core.files import atomic_write, files_in, locked, move_into, remove
from orderlearn.core.processes import is_first, process_count, process_number, wait_for_all
from orderlearn.core.progress import note, progress

PART = 256  # Each part that `in_parts` writes holds this many images.
FINISHED = "finished"


class Work(NamedTuple):
    out: Path  # This folder starts empty, and becomes the stage's output.
    checkpoints: Path


def fingerprint(facts: Iterable[object], paths: Iterable[Path]) -> str:
    """Hash some facts, and the names and contents of the files under `paths`."""
    digest = hashlib.sha256(repr(list(facts)).encode())
    for path in paths:
        for file in files_in(path):
            with file.open("rb") as content:
                digest.update(os.fsencode(file.relative_to(path).as_posix()))
                digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()


@contextmanager
def working_on(out: Path, key: Callable[[], str] | None, keep: bool) -> Iterator[Work]:
    """Yield the folders to work in, and move the finished output to `out` when the block ends.

    Checkpoints are kept from an earlier run if its `key` was the same. With `keep`, they also
    outlast this run, until `forget_finished` deletes them.
    """
    folder = _work_folder(out)
    work, stamp = Work(folder / "out", folder / "checkpoints"), folder / "key"
    if not is_first():
        wait_for_all()
        yield work
        wait_for_all()
        return
    with exclusive_lock(_lock_of(folder), f"Another run is writing {out}"):
        wanted = key() if key else ""
        if not (wanted and stamp.exists() and stamp.read_text() == wanted):
            remove(stamp)
            remove(work.checkpoints)
        elif files_in(work.checkpoints):
            note(f"Resuming {out}")
        remove(folder / FINISHED)
        remove(work.out)
        for part in work:
            part.mkdir(parents=True, exist_ok=True)
        stamp.write_text(wanted)
        wait_for_all()
        yield work
        wait_for_all()
        for entry in work.out.iterdir():
            remove(out / entry.name)
        move_into(work.out, out)
        if keep:
            (folder / FINISHED).touch()
        else:
            _delete_work(folder)


def forget_finished(root: Path, before: float) -> None:
    """Delete the checkpoints of the stages that finished before this time."""
    for marker in list(root.glob(f"*/*/.*.partial/{FINISHED}")):
        # A folder that is locked, or whose marker has gone, is in use again.
        with suppress(Timeout, FileNotFoundError), locked(_lock_of(marker.parent), wait=False):
            if marker.stat().st_mtime <= before:
                _delete_work(marker.parent)


def keep_finished(out: Path, beyond: float) -> None:
    """Date this output's checkpoints after that time, so that `forget_finished` spares them."""
    with suppress(FileNotFoundError):
        os.utime(_work_folder(out) / FINISHED, (beyond + 1, beyond + 1))


def _work_folder(out: Path) -> Path:
    return out.absolute().with_name(f".{out.absolute().name}.partial")


def _delete_work(folder: Path) -> None:
    remove(folder / "key")  # The key goes first, so a half-deleted folder is never resumed.
    remove(folder)


def _lock_of(folder: Path) -> Path:
    """Return a path beside the folder, as Windows cannot delete a folder with an open file."""
    return folder.with_suffix(".lock.partial")


@contextmanager
def exclusive_lock(lock: Path, message: str) -> Iterator[None]:
    """Hold a lock, or stop with the message `message` if another run holds it."""
    with ExitStack() as held:
        try:
            held.enter_context(locked(lock, wait=False))
        except Timeout:
            raise UserError(f"{message}. Wait for it, or stop it.") from None
        yield


def in_parts(
    count: int, write: Callable[[range, Path], None], folder: Path, title: str
) -> list[Path]:
    """Write `count` rows in parts, divided among the processes. Finished parts are skipped."""
    folder.mkdir(exist_ok=True)
    parts = {
        folder / str(start): range(count)[start : start + PART] for start in range(0, count, PART)
    }
    own = list(parts)[process_number() :: process_count()]
    for path in progress([path for path in own if not path.exists()], title):
        with atomic_write(path) as draft:
            write(parts[path], draft)
    wait_for_all()
    return list(parts)
