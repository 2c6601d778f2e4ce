"""The overview of the runs: headline results, all runs, CS curves and error breakdowns."""

from collections.abc import Collection, Iterator

from orderlearn.render.document import Block, Figure
from orderlearn.render.plotting import png
from orderlearn.render.table import Cell, Number, Table
from orderlearn.report.charts import cs_curves
from orderlearn.report.record import Record, any_synthetic
from orderlearn.report.scores import INTERVALS, breakdowns, cs, cs_note, mae, measure
from orderlearn.report.wording import encoder_name
from orderlearn.reproduce.results.lookup import SCORES, Lookup

# Beside the headline runs, the comparisons of Tables 3 and 6 get a curve each.
CURVES = ("ch1", "ch6", "unsupervised_ch2", "mv_ch1", "fgnet_balanced", "fgnet_mv")
MAX_CURVES = 6  # One panel shows at most this many curves.


def headline(runs: Lookup) -> Block:
    if not runs.headline:
        return "No study has been run yet."
    encoders: dict[str, list[str]] = {}
    for name, record in runs.headline.items():
        encoders.setdefault(encoder_name(record.encoder), []).append(name)
    notes = [f"Encoder of {', '.join(names)}: {encoder}." for encoder, names in encoders.items()]
    return _runs_table(runs, "headline", "Headline results.", runs.headline, notes)


def all_runs(runs: Lookup) -> Table:
    return _runs_table(runs, "runs", "Every run.", runs.plan.runs | runs.found.runs, [])


def curves(runs: Lookup) -> Iterator[Figure]:
    panels: dict[str, dict[str, Record]] = {}
    for name in (*runs.headline, *map(runs.resolve, CURVES)):
        if record := runs.found.runs.get(name):
            labels = record.origin.labels
            title = record.origin.split + (", {:g} to {:g}".format(*labels) if labels else "")
            if len(panel := panels.setdefault(title, {})) < MAX_CURVES:
                panel[name] = record
    if panels:
        title = "CS curves: the share of errors within each tolerance, on each split."
        synthetic = any(any_synthetic(panel.values()) for panel in panels.values())
        yield Figure("cs_curves", title, png(cs_curves, panels, synthetic=synthetic))


def headline_breakdowns(runs: Lookup) -> Iterator[Table]:
    for name, record in runs.headline.items():
        yield from breakdowns(record, f"{name}_", f"Errors of {name}")


def _runs_table(
    runs: Lookup, name: str, title: str, shown: Collection[str], notes: list[str]
) -> Table:
    rows: list[list[Cell]] = []
    records = {run: runs.found.runs[run] for run in shown if run in runs.found.runs}
    for run in shown:
        if record := records.get(run):
            sizes = measure(record, "n", 0), Number(record.seeds)
            scores = mae(record), cs(record), measure(record, "median_mae")
            rows.append([run, record.method, record.origin.split, *sizes, *scores])
        else:
            rows.append([run, "", "", None, None, runs.waiting(run), runs.waiting(run), None])
    columns = ["Run", "Method", "Split", "Test images", "Seeds", *SCORES, "MAE of the median"]
    guess = "The last column is the MAE of always guessing the median training label."
    if records:
        notes = [f"{cs_note(next(iter(records.values())), records)} {guess}", *notes, INTERVALS]
    return Table(name, title, columns, rows, notes, any_synthetic(records.values()))
