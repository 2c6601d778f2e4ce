"""Checkpoints of training loops.

A method needs no code for them. To resume, it is run again from the start with the same seed, and
each of its training loops skips ahead to its last checkpoint.
"""

import io
import itertools
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Protocol, TypeVar

import torch

from orderlearn.core.files import atomic_write
from orderlearn.core.hardware import device
from orderlearn.core.processes import is_first, wait_for_all

T = TypeVar("T")

PAUSE = 10.0  # At least so many seconds pass between two checkpoints.
SHARE = 0.02  # At most this share of the time goes to writing them.

_paths: ContextVar[Iterator[Path] | None] = ContextVar("paths", default=None)


class Stateful(Protocol):
    def state_dict(self) -> dict[str, Any]: ...

    def load_state_dict(self, state: dict[str, Any]) -> None: ...


@contextmanager
def checkpoints_in(folder: Path | None) -> Iterator[None]:
    """Each training loop finds its checkpoint by the order in which the loops start.

    Pass None around loops whose number may differ between two runs.
    """
    paths = None
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        paths = (folder / f"loop{number}.pt" for number in itertools.count())
    token = _paths.set(paths)
    try:
        yield
    finally:
        _paths.reset(token)


def checkpointed(steps: Iterable[T], *trained: Stateful) -> Iterator[T]:
    """Yield the steps that remain. Iterating over `steps` must not draw from torch's generator."""
    if (paths := _paths.get()) is None:
        yield from steps
        return
    path = next(paths)
    done = saved = _load(path, trained) if path.exists() else 0
    wait_for_all()
    due = time.monotonic() + PAUSE
    for step in itertools.islice(steps, done, None):
        yield step
        done += 1
        if (start := time.monotonic()) >= due:
            _save(path, done, trained)
            saved, due = done, start + max(PAUSE, (time.monotonic() - start) / SHARE)
    if 0 < saved < done:  # A loop that never saved is quick to run again.
        _save(path, done, trained)


def _save(path: Path, done: int, trained: Iterable[Stateful]) -> None:
    if not is_first():
        return
    random = [torch.get_rng_state()]
    if device().type != "cpu":
        random.append(torch.get_device_module(device()).get_rng_state())
    # It is serialised in memory first, because torch's own writer does not report a full disk.
    content = io.BytesIO()
    torch.save((done, random, [part.state_dict() for part in trained]), content)
    with atomic_write(path) as draft:
        draft.write_bytes(content.getbuffer())


def _load(path: Path, trained: Iterable[Stateful]) -> int:
    done, random, states = torch.load(path, "cpu")
    torch.set_rng_state(random[0])
    if random[1:] and device().type != "cpu":
        torch.get_device_module(device()).set_rng_state(random[1])
    for part, state in zip(trained, states, strict=True):
        part.load_state_dict(state)
    return done
