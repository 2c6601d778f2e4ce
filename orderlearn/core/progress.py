"""Progress bars and notes. They go to standard error, so that results can be piped."""

import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

import click
from tqdm import tqdm

T = TypeVar("T")
_label = ""


def label_notes(name: str) -> None:
    """Share the terminal with other processes: start each note with `name`, and draw no bars."""
    global _label
    _label = f"{name}: "


def progress(items: Iterable[T], title: str, total: int | None = None) -> Iterable[T]:
    """Show a bar once a loop has lasted two seconds. In a log, it is redrawn rarely."""
    pause = 0.2 if sys.stderr.isatty() else 20
    timing = {"delay": 2, "mininterval": pause, "maxinterval": 60}
    return tqdm(items, title, total, leave=False, disable=bool(_label), **timing)


def duration(seconds: float) -> str:
    """Describe an estimate of a time, without false precision.

    >>> duration(20), duration(700), duration(9000)
    ('a minute', '12 minutes', '2.5 hours')
    """
    minutes = round(seconds / 60)
    if minutes > 100:
        return f"{minutes / 60:.1f} hours"
    return f"{minutes} minutes" if minutes > 1 else "a minute"


def note(message: str) -> None:
    click.echo(_label + message, err=True)


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch
