"""Leaderboards: every method that has a run on a split, from the lowest error to the highest."""

from collections.abc import Iterator

from orderlearn.render.table import Cell, Number, Table
from orderlearn.report.record import any_synthetic
from orderlearn.report.scores import INTERVALS, cs, mae, measure
from orderlearn.report.wording import encoder_name
from orderlearn.reproduce.results.lookup import SCORES, Lookup, Records
from orderlearn.reproduce.results.run_record import RunRecord


def leaderboards(runs: Lookup) -> Iterator[Table]:
    for number, (split, records) in enumerate(_boards(runs).items()):
        reference = _reference(records)
        rows: list[list[Cell]] = []
        for run, record in sorted(records.items(), key=lambda item: item[1].summary["mae"]):
            gap = pair.difference if (pair := runs.found.pair(run, reference)) else None
            difference = gap and Number(gap[0], record.digits + 1, gap[1:], signed=True)
            validation = measure(record, "validation_mae")
            rows.append([record.method, mae(record), cs(record), difference, validation])
        columns = ["Method", *SCORES, "MAE − order learning's", "Validation MAE"]
        encoders = "; ".join(dict.fromkeys(encoder_name(r.encoder) for r in records.values()))
        shown = f"Each method is shown by the first of its runs: {', '.join(records)}."
        notes = [f"Encoder: {encoders}. The differences are paired.", INTERVALS, shown]
        notes = notes if rows else ["No study has been run yet."]
        name = f"leaderboard_{split}" if number else "leaderboard"
        synthetic = any_synthetic(records.values())
        yield Table(name, f"Every method on {split}.", columns, rows, notes, synthetic)


def pairs(runs: Lookup) -> Iterator[tuple[str, str, bool]]:
    """The paired comparisons that the leaderboards show."""
    for records in _boards(runs).values():
        reference = _reference(records)
        yield from ((run, reference, False) for run in records if reference not in ("", run))


def _boards(runs: Lookup) -> dict[str, Records]:
    """One run of each method, on the supplement's split and on each split of a user's own data.

    If none of those has results, the split with the most methods takes their place.
    """
    plan, base = runs.plan, runs.resolve(runs.base)
    by_split: dict[str, dict[str, RunRecord]] = {}
    for run, record in sorted(runs.found.runs.items(), key=lambda item: item[0] != base):
        board = by_split.setdefault(record.origin.split, {})
        # Runs that score only a range of labels cannot be ranked against the others.
        comparable = all(other.origin.labels == record.origin.labels for other in board.values())
        if comparable and all(other.method != record.method for other in board.values()):
            board[run] = record
    wanted = [plan.split_of(base) if base in plan.runs else runs.base]
    wanted += [s for s in by_split if runs.found.splits[s].dataset in plan.sections.collect]
    largest = max(by_split, key=lambda split: len(by_split[split]), default=wanted[0])
    return {s: by_split.get(s, {}) for s in [s for s in wanted if s in by_split] or [largest]}


def _reference(records: Records) -> str:
    """The first run of order learning, if there is one."""
    return next((run for run, record in records.items() if record.rule or record.posterior), "")
