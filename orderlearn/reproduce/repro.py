"""Running `dvc repro` for all studies or for some of them."""

import json
from collections.abc import Sequence
from pathlib import Path
from subprocess import CalledProcessError

from orderlearn.core.errors import UserError
from orderlearn.core.files import remove
from orderlearn.core.progress import note
from orderlearn.core.settings import read_yaml
from orderlearn.core.work import exclusive_lock
from orderlearn.methods.registry import METHODS
from orderlearn.reproduce.dvc_cli import allow_no_git, dvc, outdated_stages
from orderlearn.reproduce.plan import Plan
from orderlearn.reproduce.presets import use_preset

ON_REQUEST = "best"


def repro(project: Path, preset: str | None, studies: Sequence[str], run: bool = True) -> str:
    """Run the pipeline, and return the headline figures and the report's path."""
    if not (project / "dvc.yaml").exists():
        raise UserError("There is no pipeline here. `orderlearn init DIR` makes one.")
    with exclusive_lock(
        project / ".dvc" / "tmp" / "orderlearn.lock", "Another run is using this folder"
    ):
        allow_no_git(project)
        use_preset(project, preset)
        plan = Plan(read_yaml(project / "params.yaml"))
        known = dict.fromkeys(entry.study for entry in plan.runs.values())
        if not studies and ON_REQUEST in known and len(known) > 1:
            note(f"The study {ON_REQUEST} takes hours, so it runs only when you name it")
            studies = [study for study in known if study != ON_REQUEST]
        runs = plan.runs_of(studies)
        if not run:
            return "params.yaml is valid"
        try:
            if any(entry.method not in METHODS for entry in plan.baselines.values()):
                # DVC cannot see that an installed package has changed, so hash its code again.
                dvc(project, "repro", "--force", "--single-item", "check")
            dvc(project, "repro", *(f"evaluate@{name}" for name in runs))
            if runs:
                _withdraw_outdated_results(project, plan)
                dvc(project, "repro", "--single-item", "report")
        except CalledProcessError:
            raise UserError(f"A stage failed; see above. {_data_advice(project, plan)}") from None
        return _headlines(project / "reports" / plan.sections.preset, plan, runs)


def _withdraw_outdated_results(project: Path, plan: Plan) -> None:
    """Keep other studies' outdated results out of the report. DVC's cache still has them."""
    outdated = outdated_stages(project)
    for run in plan.runs:
        results = project / "data" / plan.sections.preset / "results" / run
        if f"evaluate@{run}" in outdated and results.exists():
            note(f"evaluate@{run} is out of date, so the report leaves it out")
            remove(results)


def _data_advice(project: Path, plan: Plan) -> str:
    """If a dataset is missing, list the datasets that each study needs."""
    folder = project / "data" / plan.sections.preset / "datasets"
    if all((folder / name / "manifest.parquet").exists() for name in plan.sections.download):
        return ""
    needs: dict[str, set[str]] = {}
    for run in plan.runs.values():
        model = plan.models[run.model]
        for entry in (model, plan.models[getattr(model, "init", run.model)]):
            download = plan.sections.download.get(plan.sections.sample[entry.split].dataset)
            needs.setdefault(run.study, set()).update(download.images if download else ())
    lines = [f"\n  {study}: {', '.join(sorted(found))}" for study, found in needs.items() if found]
    advice = "You can run a study alone, with STUDY= or --study. The studies need these datasets:"
    return advice + "".join(lines) if lines else ""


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
