"""`judge` serves its page on one thread, and embeds the folder on another."""

import logging
import re
import socket
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from filelock import Timeout
from werkzeug.serving import make_server

from orderlearn.api.cache import Cache
from orderlearn.api.options import ImageOptions, without_none
from orderlearn.api.outputs import check_out
from orderlearn.api.paths import expand
from orderlearn.api.preprocessor import Preprocessor
from orderlearn.core.errors import UserError, some
from orderlearn.core.files import TEMPORARY, locked
from orderlearn.core.progress import note, progress
from orderlearn.data.images.status import Status
from orderlearn.judging.answers import AnswerFile
from orderlearn.judging.ranking import Ranking
from orderlearn.judging.server import create_app
from orderlearn.judging.session import FEWEST_EMBEDDED, Session

LOOPBACK = "127.0.0.1"
# A table reads a backslash as a slash, drops the spaces around a cell, and holds only UTF-8.
UNWRITABLE = re.compile(r"^\s|[\\\ud800-\udfff]")
GROWTH = 1.25  # The components are found anew whenever the embedded images have grown so much.


def judge(
    folder: str | PathLike[str],
    out: str | PathLike[str],
    *,
    ask: str | None = None,
    port: int = 0,
    browser: bool = True,
    **options: Any,
) -> None:
    """Ask for comparisons on a local page, and add them to the table `out`, until Ctrl+C."""
    chosen = ImageOptions.parse(without_none(options))
    question = ask or (
        f"Which is more like “{chosen.high}”?" if chosen.high else "Which ranks higher?"
    )
    with opened(Path(folder), Path(out)) as session, serving(session, question, port) as address:
        note(f"Judge at {address} and press Ctrl+C here to stop. Answers go to {out} at once.")
        if browser:
            # Some browsers block until they are closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            embed(session, chosen)
            while True:
                time.sleep(60)
    note(
        f"\n{len(session.answers.rows):,} answers are in {out}. `orderlearn fit` learns from them."
    )


@contextmanager
def opened(folder: Path, out: Path) -> Iterator[Session]:
    """List the images, read the answers so far, and keep a second `judge` away from them."""
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder")
    if out.suffix.lower() != ".csv":
        raise UserError(f"--out needs the name of a .csv file, not {out}")
    check_out(out.parent, overwrite=True)
    out.parent.mkdir(parents=True, exist_ok=True)
    folder, out = folder.resolve(), out.resolve()
    with ExitStack() as held:
        try:
            held.enter_context(locked(out.with_name(f"{TEMPORARY}{out.name}.lock"), wait=False))
        except Timeout:
            raise UserError(
                f"Another orderlearn judge is writing to {out}. Use its page."
            ) from None
        answers, files = AnswerFile(out), expand(folder)
        if odd := {file for file in files if UNWRITABLE.search(answers.name_of(file))}:
            note(
                f"Skipped {len(odd):,}, a table cannot name them: {some(map(ascii, map(str, odd)))}"
            )
        session = Session(folder, [file for file in files if file not in odd], answers)
        if len(session.files) < 2:
            raise UserError(
                f"judge needs at least two images, and {folder} has {len(session.files)}"
            )
        if others := len(answers.rows) - len(session.answered()):
            note(
                f"{others:,} answers in {out} are about other images. They are kept, but not used."
            )
        yield session


@contextmanager
def serving(session: Session, question: str, port: int = 0) -> Iterator[str]:
    """Serve the page to this computer alone, and yield its address."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # It would log every request.
    try:
        listener = socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        raise UserError(f"Cannot listen on port {port}: {error}. Leave out --port.") from None
    with listener:
        app = create_app(session, question)
        server = make_server(LOOPBACK, port, app, threaded=True, fd=listener.fileno())
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        finally:
            server.shutdown()


def embed(session: Session, chosen: ImageOptions) -> None:
    """Give the session its images' features as they come, starting with those already judged."""
    count, preprocessing = len(session.files), chosen.preprocessing()
    axis, judged = chosen.axis(preprocessing), {i for pair in session.answered() for i in pair[:2]}
    # In a random order, the first images are a fair sample of the folder.
    order = sorted(np.random.default_rng(0).permutation(count), key=lambda i: i not in judged)
    rows, features, failures, due = [], [], [], FEWEST_EMBEDDED
    with Cache() as cache:
        found = Preprocessor(preprocessing).through(cache).embedded(session.files[i] for i in order)
        for image, (crop, own) in zip(order, progress(found, "Embedding", count), strict=True):
            if crop.status == Status.OK:
                rows.append(image)
                features.append(own)
            else:
                session.unusable[image] = True
                failures.append(f"{session.image(image)['name']} ({crop.reason})")
            if rows and (len(rows) >= due or image == order[-1]):
                known, due = np.stack(features), int(GROWTH * len(rows))
                session.ranking = Ranking.of(count, rows, known, axis(known) if axis else None)
                session.embedded[rows] = True
    if failures:
        note(f"Skipped {len(failures):,}: {some(failures, 10)}")
    if len(rows) < 2:
        raise UserError("Fewer than two of the images can be used")
