"""Tables of errors, which need no published figure: of several runs, and within one."""

from collections.abc import Mapping, Sequence
from typing import Any

from orderlearn.render.table import Cell, Number, Table
from orderlearn.report.record import Record
from orderlearn.report.wording import range_name

INTERVALS = (
    "Brackets hold 95% bootstrap intervals. People are resampled where they are known, and "
    "pictures otherwise; errors are averaged over the seeds, which are not resampled."
)


def mae(record: Record, scores: Mapping[str, Any] | None = None) -> Number:
    """Of the whole run, or of the part that `scores` is of."""
    scores = scores or record.summary
    return Number(scores["mae"], record.digits, _spread(scores.get("mae_interval")))


def cs(record: Record, scores: Mapping[str, Any] | None = None) -> Number:
    scores = scores or record.summary
    return Number(scores["cs"], 1, _spread(scores.get("cs_interval")))


def measure(record: Record, name: str, digits: int | None = None) -> Number | None:
    value = record.summary[name]
    return None if value is None else Number(value, record.digits if digits is None else digits)


def cs_note(record: Record, others: Mapping[str, Record] | None = None) -> str:
    """Names those of `others` that have another tolerance."""
    usual = record.summary["tolerance"]
    tolerances = {name: other.summary["tolerance"] for name, other in (others or {}).items()}
    rest = ", ".join(f"{own:g} for {name}" for name, own in tolerances.items() if own != usual)
    return f"CS is the share of errors of at most {usual:g}{f' ({rest})' if rest else ''}."


def breakdowns(record: Record, prefix: str, subject: str) -> list[Table]:
    """By label and, if there are groups, by group."""

    def table(key: str, noun: str, parts: list[tuple[str, dict[str, Any]]]) -> Table:
        rows: list[list[Cell]] = [
            [
                name,
                Number(part["n"]),
                mae(record, part),
                cs(record, part),
                Number(part["bias"], record.digits, signed=True),
            ]
            for name, part in parts
        ]
        columns = [noun.capitalize(), "Images", "MAE", "CS (%)", "Bias"]
        notes = [f"Bias is the mean of estimate − label. {cs_note(record)}"]
        return Table(prefix + key, f"{subject} by {noun}.", columns, rows, notes, record.synthetic)

    bands = [
        (range_name(part["lowest"], part["highest"], record.grades), part)
        for part in record.summary["by_label"]
    ]
    groups = [(part["key"], part) for part in record.summary["by_group"]]
    by_label = table("by_label", record.noun, bands)
    return [by_label, table("by_group", "group", groups)] if groups else [by_label]


def _spread(interval: Sequence[float] | None) -> Sequence[float] | None:
    """Resampling one person, or equal errors, gives a point, which would claim certainty."""
    return interval if interval and interval[0] < interval[1] else None
