"""The audit of the data: its sources (Table 1), repaired labels, dropped images and leaks."""

from collections import Counter
from collections.abc import Mapping

from orderlearn.data.datasets.manifest import GENDERS, RACES
from orderlearn.render.document import Block
from orderlearn.render.table import Cell, Column, Number, Table, under
from orderlearn.report.record import any_synthetic
from orderlearn.report.scores import measure
from orderlearn.reproduce.results import paper
from orderlearn.reproduce.results.aggregates import Aggregates, DatasetAudit
from orderlearn.reproduce.results.labels import data_label
from orderlearn.reproduce.results.lookup import Lookup, Row, published

Counts = dict[tuple[str, str, str], tuple[int, int | None]]  # The sampled and available images.
ALL = "All"
SIDES = ("train", "validation", "test")
LEAKS = {"picture": "By picture", "exactly": "Of those, exact", "person": "By person"}


def table_1(runs: Lookup) -> Table:
    split = runs.found.splits.get("balanced")
    counts = _with_totals({row[:3]: row[3:] for row in split.composition} if split else {})
    theirs = _with_totals(
        {
            (source, race, gender): counts
            for (source, race), both in paper.COMPOSITION.items()
            for gender, counts in zip(GENDERS, both, strict=True)
        }
    )
    # Any run on the split can supply the description of its data, or the reason it is missing.
    on_split = [run for run in runs.plan.runs if runs.plan.split_of(run) == "balanced"]
    run = min(on_split, key=lambda run: run not in runs.found.runs, default="ch1")
    keys = dict.fromkeys([*theirs, *(key for key, (sampled, _) in counts.items() if sampled)])
    rows: list[Row] = []
    for key in sorted(keys, key=lambda key: key[0] == ALL):
        source, race, gender = key
        missing = runs.needs(source) or (None if runs.get(run) else runs.why_missing(run))
        cells: Row = [None if n is None else Number(n) for n in counts.get(key, ())]
        quoted = published(*theirs.get(key, (None, None)), digits=[0])
        name = paper.SOURCES.get(source, source)
        rows.append([name, race, gender, *(cells or [missing, missing]), *quoted])
    columns: list[Column] = ["Source", "Ethnic group", "Gender"]
    columns += under(["Ours", "Published"], ["Sampled", "Available"])
    title = "Table 1. Where the balanced set's images come from."
    setup = paper.BALANCED._replace(encoder="")
    return runs.table("table_1", title, columns, rows, setup=setup, compared=[run])


def audit(runs: Lookup) -> list[Block]:
    if not (found := runs.found).runs:
        return []
    redone = (
        "Repairs that a split made anew without its test images, which keep their listed labels. "
        "For such a split, they replace the dataset's."
    )
    return [
        _changes("audit_labels", "Repaired labels and dropped images.", "Dataset", found.datasets)
        or "No label was repaired, and no image was dropped.",
        *filter(None, [_changes("audit_split_labels", redone, "Split", found.splits)]),
        _splits(found),
        _leaks(runs),
    ]


def _with_totals(counts: Counts) -> Counts:
    totals: Counter[tuple[str, str, str]] = Counter()
    for (_, race, gender), (sampled, _) in counts.items():
        if race in RACES and gender in GENDERS:
            totals[ALL, race, gender] += sampled
    return counts | {key: (total, None) for key, total in totals.items()}


def _changes(name: str, title: str, kind: str, audits: Mapping[str, DatasetAudit]) -> Table | None:
    rows: list[list[Cell]] = []
    for where, audited in audits.items():
        for change in audited.changes:
            what = "dropped" if change.field == "dropped" else f"{change.field} changed"
            rows.append([where, what, change.reason, Number(change.images)])
    synthetic = any(audited.synthetic for audited in audits.values())
    columns = [kind, "Change", "Reason", "Images"]
    note = "A benchmark's test images all count, even if they are dropped from training here."
    return Table(name, title, columns, rows, [note], synthetic) if rows else None


def _splits(found: Aggregates) -> Table:
    rows: list[list[Cell]] = [
        [
            name,
            split.dataset,
            Number(split.folds),
            *(Number(split.sizes.get(side, 0)) for side in SIDES),
            *(Number(split.leaks[kind]) if kind in split.leaks else None for kind in LEAKS),
        ]
        for name, split in found.splits.items()
    ]
    columns: list[Column] = ["Split", "Dataset", "Folds"]
    columns += under(["Images per fold"], [side.capitalize() for side in SIDES])
    columns += under(["Leaked test images"], list(LEAKS.values()))
    note = (
        "A test image is leaked if an exact or near copy of its picture, or its person, is among "
        "the training or validation images. Where the data do not name people, leaks by person "
        "cannot be seen."
    )
    synthetic = any(split.synthetic for split in found.splits.values())
    return Table("audit_splits", "Each split's sizes and leaks.", columns, rows, [note], synthetic)


def _leaks(runs: Lookup) -> Table:
    records = runs.found.runs
    firsts = {record.origin.data: name for name, record in reversed(records.items())}.values()
    shown = {**runs.headline, **{n: r for n, r in records.items() if r.leaked and n in firsts}}
    rows: list[list[Cell]] = []
    for name, record in shown.items():
        errors = record.summary["mae"], record.unleaked_mae
        cells = (None if error is None else Number(error, record.digits + 1) for error in errors)
        sizes = measure(record, "n", 0), Number(record.leaked)
        rows.append([data_label(record), runs.label(name), *sizes, *cells])
    columns = ["Test", "Method", "Images", "Leaked", *under(["MAE"], ["With them", "Without them"])]
    title = "MAE with and without leaked images: the headline runs, and one of each leaky split."
    return Table("audit_leaks", title, columns, rows, (), any_synthetic(shown.values()))
