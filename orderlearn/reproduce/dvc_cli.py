"""Running DVC's command line. This is the only module that reads what DVC prints."""

import json
import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

import networkx


def dvc(project: Path, *arguments: str, **options: Any) -> subprocess.CompletedProcess[str]:
    # Stages run whichever `python` is first on PATH, and the environment may not be active.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    command, environment = [sys.executable, "-m", "dvc", *arguments], os.environ | {"PATH": path}
    options.setdefault("check", True)
    return subprocess.run(command, cwd=project, env=environment, text=True, **options)


def allow_no_git(project: Path) -> None:
    """Set DVC's `no_scm` option if the project is not a Git repository, and unset it if it is."""
    config = project / ".dvc" / "config.local"
    wanted = not (project / ".git").exists()
    if wanted != (config.exists() and "no_scm" in config.read_text("utf-8")):
        change = ("core.no_scm", "true") if wanted else ("--unset", "core.no_scm")
        dvc(project, "config", "--local", *change)


def stage_graph(project: Path) -> networkx.DiGraph:
    """Return a graph with an edge from each stage to the stages that read its outputs."""
    dot = dvc(project, "dag", "--dot", stdout=subprocess.PIPE).stdout
    return networkx.DiGraph(re.findall(r'"(.+)" -> "(.+)"', dot))


def outdated_stages(project: Path) -> set[str]:
    """Return the stages that have changed, and all those downstream of them."""
    changed = set(json.loads(dvc(project, "status", "--json", stdout=subprocess.PIPE).stdout))
    graph = stage_graph(project)
    return changed.union(*(networkx.descendants(graph, stage) for stage in changed & set(graph)))


def is_running(project: Path) -> bool:
    """Tell whether another DVC process is running a stage in this project.

    DVC has no command for that. But every stage reads the output of `check`, so DVC refuses even a
    dry run of `check` meanwhile.
    """
    dry_run = ("repro", "--dry", "--single-item", "check")
    errors = dvc(project, *dry_run, capture_output=True, check=False).stderr
    return "is busy" in errors or "Unable to acquire lock" in errors
