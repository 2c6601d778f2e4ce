"""What the stages share: their params, and how they start, resume and stop."""

import os
import shlex
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import click
import psutil

from orderlearn.core.errors import UserError
from orderlearn.core.processes import is_first, launched, process_group
from orderlearn.core.settings import Settings, read_yaml
from orderlearn.core.startup import tune_garbage_collection
from orderlearn.core.work import Work, fingerprint, forget_finished, working_on
from orderlearn.reproduce.code_hash import code_hash

PATH = click.Path(path_type=Path)
LIBRARIES = ("torch", "torchvision", "timm", "transformers", "numpy", "pillow")


def params() -> dict[str, Any]:
    return read_yaml(Path("params.yaml"))


@contextmanager
def writing(out: Path) -> Iterator[Path]:
    """Yield a folder that becomes `out`, for a stage that starts afresh when interrupted."""
    with _guarded(out) as work:
        yield work.out


@contextmanager
def resuming(
    stage: str, settings: Settings, inputs: list[Path], out: Path, spread: bool = False
) -> Iterator[Work]:
    """Yield the folders of a stage that resumes, if its settings, inputs and code are the same.

    With `spread`, the stage is handed to ORDERLEARN_LAUNCHER to run in several processes.
    """
    if spread and not launched() and (launcher := os.environ.get("ORDERLEARN_LAUNCHER")):
        _launch(launcher, ["-m", f"stages.{stage}", *sys.argv[1:]])

    def key() -> str:
        facts = [settings.model_dump_json(), *(version(name) for name in LIBRARIES)]
        return fingerprint([*facts, code_hash(stage, settings)], inputs)

    with process_group(), _guarded(out, key, settings) as work:
        yield work


@contextmanager
def _guarded(out: Path, key: Callable[[], str] | None = None, *entries: Settings) -> Iterator[Work]:
    tune_garbage_collection()
    under_dvc = "DVC_STAGE" in os.environ
    if under_dvc:
        _check_code_hash(os.environ["DVC_STAGE"], *entries)
        threading.Thread(target=_exit_with, args=[list(_parents_up_to_dvc())], daemon=True).start()
    try:
        # Checkpoints are kept until DVC has cached their output and then written dvc.lock.
        if is_first() and Path("dvc.lock").exists():
            forget_finished(Path("data"), before=Path("dvc.lock").stat().st_mtime)
        with working_on(out, key, keep=under_dvc and key is not None) as work:
            yield work
    except OSError as error:
        raise UserError(f"Cannot make {out}: {error}") from None


def _check_code_hash(name: str, *entries: Settings) -> None:
    """Refuse to run edited code, whose output DVC would cache under the hash of the old code."""
    stage, recorded = name.partition("@")[0], Path("data/code", name)
    if not recorded.exists():  # Only a stage that looks up its method has a hash for each entry.
        recorded, entries = recorded.with_name(stage), ()
    if recorded.exists() and recorded.read_text() != code_hash(stage, *entries):
        advice = "Run `dvc repro --force --single-item check`, and then try again."
        raise UserError(f"The code of {name} has changed since the stage check ran. {advice}")


def _parents_up_to_dvc() -> Iterator[psutil.Process]:
    """Yield this process's parents as far as DVC, since a shell and torchrun may lie between."""
    for parent in psutil.Process().parents():
        yield parent
        if "DVC_STAGE" not in (parent.as_dict(["environ"])["environ"] or ()):
            return


def _exit_with(parents: list[psutil.Process]) -> None:
    """Exit if DVC is killed: nothing would record the output, and it would block the next run."""
    while all(parent.is_running() for parent in parents):
        time.sleep(0.5)
    os._exit(1)


def _launch(launcher: str, arguments: list[str]) -> None:
    """Hand this stage over to the launcher, and never return."""
    try:
        if sys.platform == "win32":
            # There, exec would end this process at once, and shlex would drop paths' backslashes.
            sys.exit(subprocess.call(f"{launcher} {subprocess.list2cmdline(arguments)}"))
        command = [*shlex.split(launcher), *arguments]
        os.execvp(command[0], command)
    except (OSError, ValueError) as error:
        raise UserError(f"ORDERLEARN_LAUNCHER: cannot run {launcher}: {error}") from None
