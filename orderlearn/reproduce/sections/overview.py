"""The runs themselves: the headline, every run, their CS curves and where their errors lie."""

from collections.abc import Mapping

from orderlearn.render.document import Block, Figure
from orderlearn.render.table import Cell, Column, NotRun, Number, Table
from orderlearn.report.charts import cs_curves
from orderlearn.report.record import Record
from orderlearn.report.scores import INTERVALS, breakdowns, cs, cs_note, mae, measure
from orderlearn.report.wording import encoder_name
from orderlearn.reproduce.results.lookup import Lookup

# Beside the headline runs, the comparisons of Tables 3 and 6 get a curve each.
CURVES = ("ch1", "ch6", "unsupervised_ch2", "mv_ch1", "fgnet_balanced", "fgnet_mv")
MOST_CURVES = 6  # a panel


def headline(runs: Lookup) -> Block:
    if not runs.runs:
        return "No study has been run yet."
    encoders: dict[str, list[str]] = {}
    for name, record in runs.headline.items():
        encoders.setdefault(encoder_name(record.encoder), []).append(name)
    notes = [f"Encoder of {', '.join(names)}: {encoder}." for encoder, names in encoders.items()]
    return _runs_table("headline", "Headline results.", runs.headline, [*notes, INTERVALS])


def all_runs(runs: Lookup) -> Table:
    every = {name: runs.runs.get(name) or runs.waiting(name) for name in runs.plan.runs}
    return _runs_table("runs", "Every run.", {**every, **runs.runs}, [INTERVALS])


def curves(runs: Lookup) -> list[Block]:
    panels: dict[str, dict[str, Record]] = {}
    for name in (*runs.headline, *map(runs.resolve, CURVES)):
        if (record := runs.runs.get(name)) and record.origin:
            labels = record.origin.settings["run"]["labels"]
            title = record.origin.split + (", {:g} to {:g}".format(*labels) if labels else "")
            if len(panel := panels.setdefault(title, {})) < MOST_CURVES:
                panel[name] = record
    title = "CS curves: the share of errors within each tolerance, on each split."
    return [Figure("cs_curves", title, cs_curves(panels))] if panels else []


def headline_breakdowns(runs: Lookup) -> list[Table]:
    each = (
        breakdowns(record, f"{name}_", f"Errors of {name}")
        for name, record in runs.headline.items()
    )
    return [table for tables in each for table in tables]


def _runs_table(
    name: str, title: str, runs: Mapping[str, Record | NotRun], notes: list[str]
) -> Table:
    columns: list[Column] = ["Run", "Method", "Split", "Test images", "Seeds", "MAE", "CS (%)"]
    columns += ["MAE of the median"]
    rows = [[run, *_cells(record)] for run, record in runs.items()]
    records = {run: record for run, record in runs.items() if isinstance(record, Record)}
    guess = "The last column is the MAE of always guessing the median training label."
    notes = [f"{cs_note(next(iter(records.values())), records)} {guess}", *notes] if records else []
    return Table(name, title, columns, rows, notes, any(r.synthetic for r in records.values()))


def _cells(record: Record | NotRun) -> list[Cell]:
    if isinstance(record, NotRun):
        return ["", "", None, None, record, record, None]
    return [
        record.method,
        record.origin.split if record.origin else "",
        measure(record, "n", 0),
        Number(record.seeds),
        mae(record),
        cs(record),
        measure(record, "median_mae"),
    ]
