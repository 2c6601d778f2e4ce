"""A project that holds made-up results, and its report."""

import shutil
from pathlib import Path

import pandas as pd

from orderlearn.core.settings import read_yaml
from orderlearn.core.work import working_on
from orderlearn.data.images.pack import CROPS, write_pack
from orderlearn.data.sampling.composition import composition
from orderlearn.reproduce.build import write_report
from orderlearn.reproduce.plan import Plan
from orderlearn.reproduce.presets import preset_text
from tests.report.made_up import crop

ROOT = Path(__file__).parents[3]


def use_preset(project, preset):
    project.mkdir(exist_ok=True)
    (project / "params.yaml").write_text(preset_text(ROOT, preset), "utf-8")
    return read_yaml(project / "params.yaml")


def report(project, results, preset="public"):
    """Report these results alone, as a fresh clone that ran only their studies would."""
    if not (project / "params.yaml").exists():
        use_preset(project, preset)
    plan, data = Plan(read_yaml(project / "params.yaml")), project / "data"
    shutil.rmtree(data, ignore_errors=True)
    for name, found in results.items():
        dataset = plan.dataset_of(name)
        parts = f"results/{name}", f"splits/{plan.split_of(name)}"
        run, split, crops = (_folder(data / part) for part in (*parts, f"crops/{dataset}"))
        found.save(run)
        rows = found.test.query("seed == 0")
        rows.to_parquet(split / "rows.parquet")
        composition(rows, rows).to_parquet(split / "composition.parquet")
        pd.DataFrame().to_parquet(split / "changes.parquet")
        changes = rows[["image"]].head(3).assign(field="dropped", reason="no_face")
        changes.to_parquet(split / "dataset_changes.parquet")
        write_pack(
            crops / "crops.arrow", CROPS, ({"image": i, "bytes": crop()} for i in rows["image"])
        )
    with working_on(project / "reports" / preset, None, keep=False) as work:
        write_report(plan, data, work.out)
    return project / "reports" / preset


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def _folder(path):
    path.mkdir(parents=True, exist_ok=True)
    return path
