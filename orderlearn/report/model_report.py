"""The report of one model on a user's labelled images."""

from pathlib import Path

import pandas as pd

from orderlearn.evaluation.result import Result
from orderlearn.order.conformal import COVERAGE
from orderlearn.render.document import Block, Figure, Sections, write_page, write_parts
from orderlearn.render.plotting import png
from orderlearn.render.table import Cell, Number, Table
from orderlearn.report.charts import cs_curves, estimates_against_labels
from orderlearn.report.exports import write_metrics, write_predictions
from orderlearn.report.record import Record
from orderlearn.report.scores import INTERVALS, breakdowns, cs, cs_note, mae, measure
from orderlearn.report.wording import UNITS, encoder_name


def write_model_report(result: Result, title: str, skipped: pd.DataFrame, out: Path) -> None:
    """Write the report. `skipped` has the `image` and `reason` of each unscored image."""
    record = Record.of(result)
    scatter = png(estimates_against_labels, result.test, record, synthetic=record.synthetic)
    curve = png(cs_curves, {"": {record.method: record}}, synthetic=record.synthetic)
    sections: Sections = {
        "Headline": [_verdict(record), _headline(result, record)],
        "Figures": [
            Figure("estimates", f"Estimate against {record.noun}.", scatter),
            Figure("cs_curve", "The share of errors within each tolerance.", curve),
        ],
        "Where the errors lie": [*breakdowns(record, "", "Errors")],
        "Skipped images": [_skipped(skipped, record)],
    }
    write_parts(sections, out)
    write_page(title, sections, record.synthetic, out)
    write_metrics({title: record}, out)
    write_predictions(result, out / "predictions.csv")


def _verdict(record: Record) -> str:
    guess, (low, high) = record.summary["median_mae"], record.summary["mae_interval"]
    how = "better than" if high < guess else "worse than" if low > guess else "hard to tell from"
    return (
        f"On {record.summary['n']:,} images, the mean absolute error{UNITS[record.noun]} is "
        f"{mae(record)}. That is {how} always guessing the median training {record.noun}, "
        f"which gives {measure(record, 'median_mae')}."
    )


def _headline(result: Result, record: Record) -> Table:
    calibrated = bool(result.card.radii)
    width = Number((result.test["high"] - result.test["low"]).mean(), record.digits)
    rows: list[list[Cell]] = [
        ["Images", measure(record, "n", 0)],
        ["Of those, unfamiliar", Number(record.summary.get("unfamiliar", 0), 0)],
        ["MAE", mae(record)],
        ["MAE of guessing the median", measure(record, "median_mae")],
        ["CS (%)", cs(record)],
        ["Spearman's ρ", measure(record, "spearman", 3)],
        ["Labels inside their estimate's interval (%)", measure(record, "coverage", 1)],
        ["Mean width of that interval", width],
    ]
    aim = (
        f"Each estimate's interval aims to hold {COVERAGE:.0%} of the labels, on images like those "
        "that calibrated it."
        if calibrated
        else "Too few images were held out to calibrate an interval, so it spans all the labels."
    )
    title = f"{record.method}, on {encoder_name(record.encoder)}."
    notes = [f"{cs_note(record)} {aim}", INTERVALS]
    return Table("headline", title, ["Measure", "Value"], rows, notes, record.synthetic)


def _skipped(skipped: pd.DataFrame, record: Record) -> Block:
    if skipped.empty:
        return "No image was skipped."
    rows = skipped[["image", "reason"]].astype(str).to_numpy().tolist()
    title = f"Images left out of every figure above: {len(rows):,}."
    return Table("skipped", title, ["Image", "Reason"], rows, synthetic=record.synthetic)
