"""Writing rows to standard output as CSV."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from typing import Any

from orderlearn.core.errors import UserError
from orderlearn.render.text import csv_text


def write_csv(rows: Iterable[Any]) -> Iterator[Any]:
    """Write each named tuple as soon as it is ready, and then yield it."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape", line_buffering=True)
    for number, row in enumerate(rows):
        named = row.columns() if hasattr(row, "columns") else row._asdict()
        cells = [int(v) if isinstance(v, float) and v.is_integer() else v for v in named.values()]
        try:
            sys.stdout.write(csv_text([cells] if number else [named, cells]))
        except OSError as error:
            # Python flushes the stream again as it exits, which would fail in the same way.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if isinstance(error, BrokenPipeError):  # A reader such as `head` has closed the pipe.
                sys.exit(0)
            raise UserError(f"Cannot write the rows: {error.strerror}") from None
        yield row
