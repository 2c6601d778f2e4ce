"""A stage's unfinished work. It lies beside the output, since DVC deletes that before each run."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from orderlearn.core.errors import UserError
from orderlearn.core.files import files_in, move_into, remove, whole
from orderlearn.core.processes import is_first, process_count, process_number, wait_for_all
from orderlearn.core.progress import note, progress

PART = 256  # images
FINISHED = "finished"


class Work(NamedTuple):
    out: Path  # starts empty, and becomes the output
    checkpoints: Path


def fingerprint(facts: Iterable[object], paths: Iterable[Path]) -> str:
    digest = hashlib.sha256(repr(list(facts)).encode())
    for path in paths:
        for file in files_in(path):
            with file.open("rb") as content:
                digest.update(bytes(file.relative_to(path)))
                digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()


@contextmanager
def working_on(out: Path, key: Callable[[], str] | None, keep: bool) -> Iterator[Work]:
    """Go on from checkpoints of the same key. `out` appears only once the block is done.

    With `keep`, the checkpoints outlast that, until `forget_finished` removes them.
    """
    folder = out.absolute().with_name(f".{out.absolute().name}.partial")
    work, stamp = Work(folder / "out", folder / "checkpoints"), folder / "key"
    if not is_first():
        wait_for_all()
        yield work
        wait_for_all()
        return
    with alone(folder / "lock", f"Another run is writing {out}"):
        wanted = key() if key else ""
        if not (wanted and stamp.exists() and stamp.read_text() == wanted):
            remove(stamp)
            remove(work.checkpoints)
        elif files_in(work.checkpoints):
            note(f"Resuming {out}")
        remove(folder / FINISHED)
        remove(work.out)
        for part in work:
            part.mkdir(exist_ok=True)
        stamp.write_text(wanted)
        wait_for_all()
        yield work
        wait_for_all()
        move_into(work.out, out)
        if keep:
            (folder / FINISHED).touch()
        else:
            _forget(folder)


def forget_finished(root: Path, before: float) -> None:
    for marker in list(root.glob(f"*/*/.*.partial/{FINISHED}")):
        if marker.stat().st_mtime <= before:
            _forget(marker.parent)


def _forget(folder: Path) -> None:
    remove(folder / "key")  # first, so that what is half removed is never resumed
    remove(folder)


@contextmanager
def alone(lock: Path, rival: str) -> Iterator[None]:
    """The system frees the lock when its process ends, however that happens."""
    try:
        held = FileLock(lock).acquire(blocking=False)
    except Timeout:
        raise UserError(f"{rival}. Wait for it, or stop it.") from None
    with held:
        yield


def in_parts(
    count: int, write: Callable[[range, Path], None], folder: Path, title: str
) -> list[Path]:
    """Have rows below `count` written to files, shared out over the processes, and none twice."""
    folder.mkdir(exist_ok=True)
    parts = {
        folder / str(start): range(count)[start : start + PART] for start in range(0, count, PART)
    }
    own = list(parts)[process_number() :: process_count()]
    for path in progress([path for path in own if not path.exists()], title):
        with whole(path) as draft:
            write(parts[path], draft)
    wait_for_all()
    return list(parts)
