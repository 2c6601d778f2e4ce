"""Running the pipeline for all studies or for some of them."""

import json
from collections.abc import Sequence
from pathlib import Path

from orderlearn.core.errors import UserError
from orderlearn.core.files import remove
from orderlearn.core.progress import duration, note
from orderlearn.core.settings import read_yaml
from orderlearn.core.work import exclusive_lock
from orderlearn.methods.registry import METHODS
from orderlearn.reproduce.costs import Costs
from orderlearn.reproduce.dvc_cli import allow_no_git
from orderlearn.reproduce.dvc_stages import Stages, open_stages
from orderlearn.reproduce.plan import Plan
from orderlearn.reproduce.presets import use_preset
from orderlearn.reproduce.schedule import LONG, Schedule, StageFailedError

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
            note(f"The study {ON_REQUEST} is slow, so it runs only when you name it")
            studies = [study for study in known if study != ON_REQUEST]
        runs = plan.runs_of(studies)
        if not run:
            return "params.yaml is valid"
        costs = Costs(project, plan)
        try:
            with open_stages(project) as stages:
                _run(stages, plan, runs, costs)
        except StageFailedError as error:
            advice = _data_advice(project, plan)
            raise UserError(f"The stage {error} failed; see above. {advice}") from None
        return _headlines(project / "reports" / plan.sections.preset, plan, runs)


def _run(stages: Stages, plan: Plan, runs: Sequence[str], costs: Costs) -> None:
    """Bring these runs up to date, or else every stage, and then the report."""
    schedule = Schedule(stages, costs.seconds, costs.runs_alone)
    # DVC cannot see that an installed package has changed, so its code is hashed again.
    schedule.run(["check"], force=any(e.method not in METHODS for e in plan.baselines.values()))
    needed = stages.needed_for(f"evaluate@{name}" for name in runs) if runs else [*stages.graph]
    outdated = [name for name in needed if stages.is_outdated(name)]
    seconds = schedule.expect(outdated)
    waiting = (run.study for name, run in plan.runs.items() if f"evaluate@{name}" in outdated)
    if studies := ", ".join(dict.fromkeys(waiting)):
        time = f" That takes about {duration(seconds)} on an older CPU." if seconds > LONG else ""
        note(f"Studies to run: {studies}, in at most {len(outdated)} stages.{time}")
    schedule.run(needed)
    if runs:
        _withdraw_outdated_results(stages, plan)
        schedule.run(["report"])


def _withdraw_outdated_results(stages: Stages, plan: Plan) -> None:
    """Keep other studies' outdated results out of the report. DVC's cache still has them."""
    for run in plan.runs:
        results = Path("data", plan.sections.preset, "results", run)
        if results.exists() and stages.is_outdated(f"evaluate@{run}"):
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
