"""Checkpoints of training loops.

A method needs no code for them. Resumed, it runs again from its start and from the same seed, and
each of its loops leaps to where it last saved.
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

from orderlearn.core.files import whole
from orderlearn.core.hardware import device
from orderlearn.core.processes import is_first, wait_for_all

T = TypeVar("T")

PAUSE = 10.0  # seconds between two checkpoints, at least
SHARE = 0.02  # of the time goes to writing them, at most

_paths: ContextVar[Iterator[Path] | None] = ContextVar("paths", default=None)


class Stateful(Protocol):
    def state_dict(self) -> dict[str, Any]: ...

    def load_state_dict(self, state: dict[str, Any]) -> None: ...


@contextmanager
def checkpoints_in(folder: Path | None) -> Iterator[None]:
    """Loops are known by their turn. Use None around loops whose number may vary."""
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
    """The steps that are still to be taken. Making a step must not draw from torch's generator."""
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
    if 0 < saved < done:  # a loop that never saved is quick to run again
        _save(path, done, trained)


def _save(path: Path, done: int, trained: Iterable[Stateful]) -> None:
    if not is_first():
        return
    random = [torch.get_rng_state()]
    if device().type == "cuda":
        random.append(torch.cuda.get_rng_state())
    # By way of memory, because torch's own writer does not say when the disk is full.
    content = io.BytesIO()
    torch.save((done, random, [part.state_dict() for part in trained]), content)
    with whole(path) as draft:
        draft.write_bytes(content.getbuffer())


def _load(path: Path, trained: Iterable[Stateful]) -> int:
    done, random, states = torch.load(path, "cpu")
    for restore, state in zip(
        [torch.set_rng_state, torch.cuda.set_rng_state], random, strict=False
    ):
        restore(state)
    for part, state in zip(trained, states, strict=True):
        part.load_state_dict(state)
    return done
