"""The report of a preset: everything that the `report` stage writes."""

from pathlib import Path

from orderlearn.render.document import Section, write_page, write_parts, write_text
from orderlearn.report.exports import write_curve, write_metrics, write_predictions
from orderlearn.reproduce.plan import Plan
from orderlearn.reproduce.results.aggregates import AGGREGATES
from orderlearn.reproduce.results.gather import gather, load_results
from orderlearn.reproduce.results.lookup import Lookup
from orderlearn.reproduce.sections.contents import sections
from orderlearn.reproduce.sections.galleries import galleries
from orderlearn.reproduce.sections.language_galleries import language_galleries

FOLDERS = ("tables", "figures", "pictures", "curves", "predictions")


def write_report(plan: Plan, data: Path, out: Path) -> None:
    results = load_results(plan, data)
    found = gather(plan, results, data)
    runs = Lookup(plan, found.runs)
    examples = [*galleries(runs, results, data), *language_galleries(runs, results, data)]
    contents = [*sections(plan, found), Section("Single images", examples)]
    for folder in FOLDERS:
        (out / folder).mkdir(parents=True)
    synthetic = any(record.synthetic for record in found.runs.values())
    write_page(f"Order learning: the preset {plan.sections.preset}", contents, synthetic, out)
    write_parts(contents, out)
    write_metrics(found.runs, out)
    write_text(out / AGGREGATES, found.as_json())
    for name, result in results.items():
        write_curve(found.runs[name], out / "curves" / f"{name}.csv")
        write_predictions(result, out / "predictions" / f"{name}.csv")
