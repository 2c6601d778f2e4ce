"""The overview of the runs: headline results, all runs, CS curves and error breakdowns."""

from collections.abc import Iterator
from functools import partial

from orderlearn.render.document import Block, Figure
from orderlearn.render.table import Cell, Column, Number, Table, under
from orderlearn.report.charts import cs_curves
from orderlearn.report.record import Record, any_synthetic
from orderlearn.report.scores import INTERVALS, breakdowns, cs, cs_note, mae, measure
from orderlearn.report.wording import encoder_name
from orderlearn.reproduce.results import paper
from orderlearn.reproduce.results.labels import data_label, method_label
from orderlearn.reproduce.results.lookup import SCORES, Lookup, Row, ours, published

# Beside the headline runs, the comparisons of Tables 3 and 6 get a curve each.
CURVES = ("ch1", "ch6", "unsupervised_ch2", "mv_ch1", "fgnet_balanced", "fgnet_mv")
MAX_CURVES = 6  # One panel shows at most this many curves.


def headline(runs: Lookup) -> Block:
    if not (records := runs.headline):
        return "No study has been run yet."
    rows: list[Row] = []
    for run, record in records.items():
        # Drawn images and a user's own have nothing published to stand beside.
        theirs = paper.BESIDE_HEADLINE.get(run) if "other" not in record.origin.sources else None
        quoted = [*published(theirs[0]), theirs[1]] if theirs else [None, ""]
        rows.append([data_label(record), method_label(run, record), *ours(run), *quoted])
    columns: list[Column] = ["Test", "Method", *under(["Ours"], SCORES)]
    if any(row[-1] for row in rows):
        columns += under(["Published"], ["MAE", "Source"])
    encoders = "; ".join(dict.fromkeys(encoder_name(r.encoder) for r in records.values()))
    notes = cs_note(next(iter(records.values())), records), f"Encoder: {encoders}.", INTERVALS
    rows = [row[: len(columns)] for row in rows]
    return runs.table("headline", "Headline results.", columns, rows, *notes)


def all_runs(runs: Lookup) -> Table:
    records = runs.found.runs
    rows: list[list[Cell]] = []
    for run, record in records.items():
        sizes = measure(record, "n", 0), Number(record.seeds)
        scores = mae(record), cs(record), measure(record, "median_mae")
        rows.append([data_label(record), method_label(run, record), run, *sizes, *scores])
    columns = ["Test", "Method", "Run", "Test images", "Seeds", *SCORES, "MAE of the median"]
    guess = "The last column is the MAE of always guessing the median training label."
    notes = [f"{cs_note(first, records)} {guess}" for first in [*records.values()][:1]]
    synthetic = any_synthetic(records.values())
    return Table("runs", "Every run.", columns, rows, [*notes, INTERVALS], synthetic)


def curves(runs: Lookup) -> Iterator[Figure]:
    panels: dict[str, dict[str, Record]] = {}
    for name in (*runs.headline, *map(runs.resolve, CURVES)):
        if record := runs.found.runs.get(name):
            panel, label = panels.setdefault(data_label(record), {}), method_label(name, record)
            if len(panel) < MAX_CURVES and record not in panel.values():
                panel[name if label in panel else label] = record
    if panels:
        title = "CS curves: the share of errors within each tolerance, on each split."
        synthetic = any(any_synthetic(panel.values()) for panel in panels.values())
        yield Figure.plotted("cs_curves", title, partial(cs_curves, panels), synthetic)


def headline_breakdowns(runs: Lookup) -> Iterator[Table]:
    for name, record in runs.headline.items():
        yield from breakdowns(
            record, f"{name}_", f"{data_label(record)}. {method_label(name, record)}: errors"
        )
