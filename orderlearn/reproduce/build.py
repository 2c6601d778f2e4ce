"""Writing the report of a preset, which is the work of the `report` stage."""

from pathlib import Path

from orderlearn.render.document import write_page, write_parts, write_pdfs, write_text
from orderlearn.report.exports import write_curve, write_metrics, write_predictions
from orderlearn.report.record import any_synthetic
from orderlearn.reproduce.plan import Plan
from orderlearn.reproduce.results.aggregates import AGGREGATES
from orderlearn.reproduce.results.gather import compare, gather, load_results
from orderlearn.reproduce.results.lookup import Lookup
from orderlearn.reproduce.sections import chain_tables, claims, leaderboard
from orderlearn.reproduce.sections.contents import sections
from orderlearn.reproduce.sections.galleries import galleries
from orderlearn.reproduce.sections.missing import only_what_ran

FOLDERS = ("tables", "figures", "pdf", "pictures", "curves", "predictions")


def write_report(plan: Plan, data: Path, out: Path) -> None:
    results = load_results(plan, data)
    runs = Lookup(plan, gather(plan, results, data))
    wanted = dict.fromkeys(
        [*claims.pairs(runs), *chain_tables.pairs(runs), *leaderboard.pairs(runs)]
    )
    pairs = [compare(results, a, b, cut) for a, b, cut in wanted if a in results and b in results]
    runs = Lookup(plan, found := runs.found.model_copy(update={"pairs": pairs}))
    contents = sections(runs)
    contents |= only_what_ran({"Single images": [*galleries(runs, results, data)]})
    for folder in FOLDERS:
        (out / folder).mkdir(parents=True)
    synthetic = any_synthetic(found.runs.values())
    write_page(f"Order learning: the preset {plan.sections.preset}", contents, synthetic, out)
    write_parts(contents, out)
    write_pdfs(contents, out / "pdf")
    write_metrics(found.runs, out)
    write_text(out / AGGREGATES, found.model_dump_json() + "\n")
    for name, result in results.items():
        write_curve(found.runs[name], out / "curves" / f"{name}.csv")
        write_predictions(result, out / "predictions" / f"{name}.csv")
