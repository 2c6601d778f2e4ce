"""A run's scores as table cells, and tables of its errors by label and by group."""

from collections.abc import Iterator, Mapping
from typing import Any

from orderlearn.render.table import Cell, Number, Table, under
from orderlearn.report.record import Record
from orderlearn.report.wording import range_name

INTERVALS = (
    "Brackets hold 95% bootstrap intervals. People are resampled where they are known, and "
    "pictures otherwise; errors are averaged over the seeds, which are not resampled."
)


def mae(record: Record, part: Mapping[str, Any] | None = None) -> Number:
    """Return the MAE of the run, or of the subset of its images whose scores are `part`."""
    return _with_interval(part or record.summary, "mae", record.digits)


def cs(record: Record, part: Mapping[str, Any] | None = None) -> Number:
    return _with_interval(part or record.summary, "cs", 1)


def measure(record: Record, name: str, digits: int | None = None) -> Number | None:
    value = record.summary[name]
    return None if value is None else Number(value, record.digits if digits is None else digits)


def cs_note(record: Record, others: Mapping[str, Record] | None = None) -> str:
    """Explain CS, and name the runs in `others` that use a different tolerance."""
    usual = record.summary["tolerance"]
    tolerances = {name: other.summary["tolerance"] for name, other in (others or {}).items()}
    rest = ", ".join(f"{own:g} for {name}" for name, own in tolerances.items() if own != usual)
    return f"CS is the share of errors of at most {usual:g}{f' ({rest})' if rest else ''}."


def breakdowns(record: Record, prefix: str, subject: str) -> Iterator[Table]:
    """Yield tables of the errors by band of labels and, if the images have groups, by group."""
    notes = [f"Bias is the mean of estimate − label. {cs_note(record)}"]
    for key, noun in {"by_label": record.noun, "by_group": "group"}.items():
        rows: list[list[Cell]] = []
        for part in record.summary[key]:
            band = range_name(part["lowest"], part["highest"], record.grades)
            name = band if key == "by_label" else part["key"]
            bias = Number(part["bias"], record.digits, signed=True)
            rows.append([name, Number(part["n"]), mae(record, part), cs(record, part), bias])
        columns = [noun.capitalize(), "Images", "MAE", "CS (%)", "Bias"]
        title = f"{subject} by {noun}."
        if rows:
            yield Table(prefix + key, title, columns, rows, notes, record.synthetic)


def confusion(record: Record, name: str) -> Iterator[Table]:
    """Yield the confusion matrix with each grade's recall, if the labels are grades."""
    if found := record.summary.get("confusion"):
        rows: list[list[Cell]] = []
        for grade, counts in zip(found["names"], found["counts"], strict=True):
            recall = record.summary["recall"].get(grade)
            rows.append(
                [grade, *map(Number, counts), None if recall is None else Number(100 * recall)]
            )
        columns = ["True grade", *under(["Estimated"], found["names"]), "Recall (%)"]
        yield Table(name, "The confusion matrix.", columns, rows, (), record.synthetic)


def _with_interval(scores: Mapping[str, Any], name: str, digits: int) -> Number:
    # Resampling one person, or equal errors, gives an interval of no width. Showing it would
    # claim certainty.
    low, high = scores.get(f"{name}_interval", (0, 0))
    return Number(scores[name], digits, (low, high) if low < high else None)
