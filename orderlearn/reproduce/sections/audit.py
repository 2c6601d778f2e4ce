"""The data: the balanced set's sources (Table 1), repaired labels, dropped images and leaks."""

from collections import Counter
from collections.abc import Mapping

from orderlearn.data.datasets.manifest import GENDERS, RACES
from orderlearn.render.document import Block
from orderlearn.render.table import Cell, Column, NotRun, Number, Table
from orderlearn.report.scores import measure
from orderlearn.reproduce.results import paper
from orderlearn.reproduce.results.aggregates import Aggregates, DatasetAudit
from orderlearn.reproduce.results.lookup import Lookup, published, under

Counts = dict[tuple[str, str, str], tuple[int, int | None]]  # sampled and available
ALL = "All"
SIDES = ("train", "validation", "test")
LEAKS = {"picture": "By picture", "exactly": "Of those, exact", "person": "By person"}


def table_1(runs: Lookup, found: Aggregates) -> Table:
    split = found.splits.get("balanced")
    ours = _with_totals({row[:3]: row[3:] for row in split.composition} if split else {})
    theirs = _with_totals(
        {
            (source, race, gender): counts
            for (source, race), both in paper.COMPOSITION.items()
            for gender, counts in zip(GENDERS, both, strict=True)
        }
    )
    users = [name for name in runs.plan.runs if runs.plan.split_of(name) == "balanced"]
    # Any run on the split can say what its data are, or why it is missing.
    found_run = runs.find(min(users, key=lambda name: name not in runs.runs, default="ch1"))

    def our_cells(key: tuple[str, str, str]) -> list[Cell]:
        if key in ours:
            return [None if count is None else Number(count) for count in ours[key]]
        if key[0] in paper.SOURCES and key[0] not in runs.plan.sections.sources.images:
            return [runs.absent(key[0])] * 2
        return [found_run if isinstance(found_run, NotRun) else None] * 2

    keys = dict.fromkeys([*theirs, *(key for key, counts in ours.items() if counts[0])])
    rows = [
        [
            paper.SOURCES.get(key[0], key[0]),
            *key[1:],
            *our_cells(key),
            *(published(count, 0) for count in theirs.get(key, (None, None))),
        ]
        for key in sorted(keys, key=lambda key: key[0] == ALL)
    ]
    columns: list[Column] = ["Source", "Ethnic group", "Gender"]
    columns += under(["Ours", "Published"], ["Sampled", "Available"])
    title = "Table 1. Where the balanced set's images come from."
    return runs.table("table_1", title, columns, rows, setup=paper.BALANCED._replace(encoder=""))


def audit(runs: Lookup, found: Aggregates) -> list[Block]:
    if not found.runs:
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
    rows: list[list[Cell]] = [
        [
            where,
            "dropped" if c.field == "dropped" else f"{c.field} changed",
            c.reason,
            Number(c.images),
        ]
        for where, audited in audits.items()
        for c in audited.changes
    ]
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
    columns += under(["Images a fold"], [side.capitalize() for side in SIDES])
    columns += under(["Leaked test images"], list(LEAKS.values()))
    note = (
        "A test image is leaked if an exact or near copy of its picture, or its person, is among "
        "the training or validation images. Where the data do not name people, leaks by person "
        "cannot be seen."
    )
    synthetic = any(split.synthetic for split in found.splits.values())
    return Table("audit_splits", "Each split's sizes and leaks.", columns, rows, [note], synthetic)


def _leaks(runs: Lookup) -> Table:
    firsts = {r.origin.data: name for name, r in reversed([*runs.runs.items()]) if r.origin}
    leaky = {name: r for name, r in runs.runs.items() if r.leaked and name in firsts.values()}
    shown = runs.headline | leaky
    rows: list[list[Cell]] = [
        [
            name,
            measure(record, "n", 0),
            Number(record.leaked),
            measure(record, "mae", record.digits + 1),
            None if record.unleaked_mae is None else Number(record.unleaked_mae, record.digits + 1),
        ]
        for name, record in shown.items()
    ]
    columns = ["Run", "Test images", "Leaked", *under(["MAE"], ["With them", "Without them"])]
    title = "MAE with and without leaked images: the headline runs, and one of each leaky split."
    return Table("audit_leaks", title, columns, rows, (), any(r.synthetic for r in shown.values()))
