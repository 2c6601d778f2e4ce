"""Running DVC's command line. This is the only module that reads what DVC prints."""

import subprocess
import sys
from pathlib import Path
from typing import Any


def dvc(project: Path, *arguments: str, **options: Any) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "dvc", *arguments]
    options.setdefault("check", True)
    return subprocess.run(command, cwd=project, text=True, **options)


def allow_no_git(project: Path) -> None:
    """Set DVC's `no_scm` option if the project is not a Git repository, and unset it if it is."""
    config = project / ".dvc" / "config.local"
    wanted = not (project / ".git").exists()
    if wanted != (config.exists() and "no_scm" in config.read_text("utf-8")):
        change = ("core.no_scm", "true") if wanted else ("--unset", "core.no_scm")
        dvc(project, "config", "--local", *change)


def is_running(project: Path) -> bool:
    """Tell whether another DVC process is running a stage in this project.

    DVC has no command for that. But every stage reads the output of `check`, so DVC refuses even a
    dry run of `check` meanwhile.
    """
    dry_run = ("repro", "--dry", "--single-item", "check")
    errors = dvc(project, *dry_run, capture_output=True, check=False).stderr
    return "is busy" in errors or "Unable to acquire lock" in errors
