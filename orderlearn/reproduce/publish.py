"""Fill reports/published with the aggregates of reports/public, study by study.

The new aggregates are merged with those published before, and every file is rendered from the
result. A table that spans studies thus keeps its cells, and no file that could show a single image
is ever copied.
"""

import io
import json
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

import click
from ruamel.yaml import YAML

from orderlearn.core.errors import UserError, some
from orderlearn.core.progress import note
from orderlearn.core.settings import read_yaml
from orderlearn.render.document import (
    Figure,
    Sections,
    markdown_paragraphs,
    write_parts,
    write_text,
)
from orderlearn.report.exports import write_metrics
from orderlearn.reproduce.dvc_stages import open_stages
from orderlearn.reproduce.machine import describe_machine
from orderlearn.reproduce.plan import Plan
from orderlearn.reproduce.results.aggregates import AGGREGATES, Aggregates
from orderlearn.reproduce.results.gather import origin
from orderlearn.reproduce.results.lookup import Lookup
from orderlearn.reproduce.sections.contents import sections

PRESET = "public"
CODE = ("orderlearn", "stages", "presets", "dvc.yaml")
FIGURES = {"cs_curves", "figure_5", "figure_6", "figure_7", "by_shots", "figure_s4"}
INTRODUCTION = f"""\
# Published results

What the preset `{PRESET}` measured, with [these params](params.yaml), on
[this hardware and commit](hardware.json). `make publish` writes this folder. It holds
aggregates only: [metrics.json](metrics.json), and the [tables](tables) as Markdown, CSV and LaTeX.
Figures 3, 4, 8, 9 and S1–S3 show single images, so only your own report has them."""


def checked_commit(project: Path) -> str:
    """Return the commit that the report was made from, if DVC finds the report up to date."""

    def git(*words: str) -> str:
        done = subprocess.run(["git", *words], cwd=project, capture_output=True, text=True)
        if done.returncode:
            raise UserError("Results are published with their commit, and this folder has none")
        return done.stdout.strip()

    commit = git("rev-parse", "HEAD")
    if git("status", "--porcelain", "--", *CODE):
        raise UserError(f"Commit your changes to {', '.join(CODE)} first")
    runs = [f"evaluate@{run}" for run in _load(project / "reports" / PRESET).runs]
    with open_stages(project) as stages:
        needed = stages.needed_for(run for run in runs if run in stages.graph)
        if changed := [name for name in (*needed, "report") if stages.has_changed(name)]:
            raise UserError(f"DVC finds {some(changed)} out of date. Run `make repro` first.")
    return commit


def publish(project: Path, commit: str | None) -> None:
    out, params = project / "reports" / "published", project / "params.yaml"
    new, plan = _load(project / "reports" / PRESET), Plan(read_yaml(params))
    _check(new, plan)
    old = _load(out) if (out / AGGREGATES).exists() else None
    found = _in_order(old.updated(new) if old else new, plan)
    outdated = _outdated(found, plan)
    contents = {
        title: [block for block in blocks if not isinstance(block, Figure) or block.name in FIGURES]
        for title, blocks in sections(Lookup(plan, found, outdated)).items()
    }
    hardware = _hardware(out, new, old, commit)
    for folder in ("tables", "figures"):
        shutil.rmtree(out / folder, ignore_errors=True)
    write_parts(contents, out)
    write_metrics(found.runs, out)
    write_text(out / AGGREGATES, found.model_dump_json() + "\n")
    write_text(out / "README.md", _readme(contents, outdated))
    write_text(out / "params.yaml", _without_paths(params))
    write_text(out / "hardware.json", hardware)


def _load(folder: Path) -> Aggregates:
    if not (path := folder / AGGREGATES).exists():
        raise UserError(f"{folder} has no report. `make repro PRESET={PRESET}` makes one.")
    return Aggregates.parse(_read_json(path), str(path))


def _read_json(path: Path) -> dict[str, object]:
    try:
        return json.loads(path.read_bytes())
    except ValueError:
        raise UserError(f"{path} is damaged") from None


def _check(new: Aggregates, plan: Plan) -> None:
    if synthetic := [name for name, record in new.runs.items() if record.synthetic]:
        raise UserError(f"Synthetic results are not published: {some(synthetic)}")
    paths = [own.encoder for entry in plan.sections.embed.values() for own in entry.members]
    paths += [entry.student for entry in plan.sections.distil.values()]
    paths += [str(p) for own in plan.sections.collect.values() for p in (own.folder, own.table)]
    if local := [path for path in paths if Path(path).is_absolute()]:
        raise UserError(f"This path would be published: {some(local)}. Make it relative.")
    if not new.runs:
        raise UserError("The report has no run to publish")
    if plan.sections.preset != PRESET:
        raise UserError(f"params.yaml is the preset {plan.sections.preset}; switch to {PRESET}")
    if outdated := _outdated(new, plan):
        raise UserError(f"params.yaml has changed since the report of {some(outdated)}; rerun it")


def _outdated(found: Aggregates, plan: Plan) -> list[str]:
    return [
        name
        for name, record in found.runs.items()
        if name not in plan.runs or record.origin != origin(plan, name)
    ]


def _in_order(found: Aggregates, plan: Plan) -> Aggregates:
    """Sort everything, so that the tables do not depend on which study was published first."""
    runs = {name: found.runs[name] for name in plan.runs if name in found.runs} | found.runs
    datasets, splits = (dict(sorted(d.items())) for d in (found.datasets, found.splits))
    return found.model_copy(update={"runs": runs, "datasets": datasets, "splits": splits})


def _hardware(out: Path, new: Aggregates, old: Aggregates | None, commit: str | None) -> str:
    """Record each study's machine and commit. One whose results are unchanged keeps its own."""
    path = out / "hardware.json"
    known, machine = _read_json(path) if path.exists() else {}, describe_machine()
    for name, record in new.runs.items():
        if record.origin.study not in known or not old or old.runs.get(name) != record:
            known[record.origin.study] = {"commit": commit, **machine}
    return json.dumps(dict(sorted(known.items())), indent=1) + "\n"


def _readme(contents: Sections, outdated: Sequence[str]) -> str:
    warning = (
        f"These runs were measured with earlier params, which [{AGGREGATES}]({AGGREGATES}) keeps: "
        + ", ".join(f"`{name}`" for name in outdated)
    )
    paragraphs = [INTRODUCTION, *([warning + "."] if outdated else [])]
    return "\n\n".join([*paragraphs, *markdown_paragraphs(contents)]) + "\n"


def _without_paths(params: Path) -> str:
    """Return the params without the paths of local copies of datasets, which are private."""
    yaml, stream = YAML(), io.StringIO()
    yaml.width = 200
    values = yaml.load(params)
    own = [source for source in values["sources"].get("images", {}).values() if "path" in source]
    if not own:
        return params.read_text("utf-8")
    for source in own:
        del source["path"]
    yaml.dump(values, stream)
    return stream.getvalue()


@click.command(help=__doc__)
def main() -> None:
    publish(Path(), checked_commit(Path()))
    note("Published in reports/published")


if __name__ == "__main__":
    main()
