"""Running `dvc repro` for all studies or some."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from orderlearn.core.errors import UserError
from orderlearn.core.progress import note
from orderlearn.core.settings import read_yaml
from orderlearn.core.work import alone
from orderlearn.reproduce.plan import Plan
from orderlearn.reproduce.presets import note_edits, switch_preset


def repro(project: Path, preset: str | None, studies: Sequence[str]) -> str:
    """Returns the headline figures and the report's path."""
    if not (project / "dvc.yaml").exists():
        raise UserError("There is no pipeline here. `orderlearn init DIR` makes one.")
    with alone(project / ".dvc" / "tmp" / "orderlearn.lock", "Another run is using this folder"):
        return _repro(project, preset, studies)


def _repro(project: Path, preset: str | None, studies: Sequence[str]) -> str:
    if preset:
        with _params_unused(project):
            switch_preset(project, preset)
        note_edits(project, preset)
    plan = Plan(read_yaml(project / "params.yaml"))
    runs = plan.runs_of(studies)
    allow_no_git(project)
    try:
        _dvc(project, "repro", *(f"evaluate@{run}" for run in runs))
    except subprocess.CalledProcessError:
        raise UserError(f"A stage failed; see above. {_other_studies(project, plan)}") from None
    if runs:
        withdraw_stale_results(project)
        try:
            _dvc(project, "repro", "--single-item", "report")
        except subprocess.CalledProcessError:
            raise UserError("The report failed; see above.") from None
    return _headlines(project / "reports" / plan.sections.preset, plan, runs)


@contextmanager
def _params_unused(project: Path) -> Iterator[None]:
    """A plain `dvc repro` must not have its params and lock moved from under it."""
    from dvc.fs import localfs
    from dvc.lock import LockError
    from dvc.rwlock import rwlock

    folder, params = str(project / ".dvc" / "tmp"), str(project.absolute() / "params.yaml")
    try:
        with rwlock(folder, localfs, "orderlearn repro", [], [params], hardlink=False):
            yield
    except LockError:
        raise UserError("DVC is running in this folder. Wait for it, or stop it.") from None


def allow_no_git(project: Path) -> None:
    """DVC refuses a folder that is not a repository, unless its local config says otherwise."""
    if not (project / ".git").exists():
        _dvc(project, "config", "--local", "core.no_scm", "true")
    elif "no_scm" in _local_config(project):
        _dvc(project, "config", "--local", "--unset", "core.no_scm")


def withdraw_stale_results(project: Path) -> None:
    """Keep other studies' outdated results out of the report. DVC's cache still has them."""
    import networkx
    from dvc.repo import Repo

    with Repo(str(project)) as repo:
        changed, graph = repo.status(), repo.index.graph
        stale = {stage for stage in graph if stage.addressing in changed}
        # DVC's edges lead from a stage to those that it needs.
        stale = stale.union(*(networkx.ancestors(graph, stage) for stage in stale))
        for stage in stale:
            if stage.name.startswith("evaluate@") and stage.outs[0].exists:
                note(f"{stage.name} is out of date, so the report leaves it out")
                shutil.rmtree(stage.outs[0].fs_path)


def _dvc(project: Path, *arguments: str) -> None:
    # Stages run whichever `python` is first on PATH, and the environment may not be active.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    command = [sys.executable, "-m", "dvc", *arguments]
    subprocess.run(command, cwd=project, env=os.environ | {"PATH": path}, check=True)


def _local_config(project: Path) -> str:
    path = project / ".dvc" / "config.local"
    return path.read_text() if path.exists() else ""


def _other_studies(project: Path, plan: Plan) -> str:
    """What each study needs, when a dataset is missing."""
    folder = project / "data" / plan.sections.preset / "datasets"
    if all((folder / name / "manifest.parquet").exists() for name in plan.sections.download):
        return ""
    needs: dict[str, set[str]] = {}
    for run in plan.runs.values():
        model = plan.models[run.model]
        for entry in (model, plan.models[getattr(model, "init", run.model)]):
            dataset = plan.sections.sample[entry.split].dataset
            download = plan.sections.download.get(dataset)
            needs.setdefault(run.study, set()).update(download.images if download else ())
    lines = [f"  {study}: {', '.join(sorted(needed))}" for study, needed in needs.items() if needed]
    return "\n".join(
        ["A study can run alone (STUDY= or --study). They need:", *lines] if lines else []
    )


def _headlines(report: Path, plan: Plan, runs: Sequence[str]) -> str:
    metrics = json.loads((report / "metrics.json").read_text())
    headline = [run for run in plan.sections.report.headline if not runs or run in runs]
    lines = [
        f"{run}: MAE {found['mae']:.3f} on {found['n']:,} test images"
        + (" (synthetic)" if found.get("synthetic") else "")
        for run in headline or runs or plan.runs
        if (found := metrics.get(run))
    ]
    return "\n".join([*lines, f"Report: {report / 'index.html'}"])
