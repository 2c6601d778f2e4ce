"""The report of one model on a user's labelled images."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from orderlearn.evaluation.result import Result
from orderlearn.models.card import Card
from orderlearn.order.conformal import COVERAGE
from orderlearn.render.document import Block, Figure, Sections, write_page, write_parts
from orderlearn.render.plotting import png
from orderlearn.render.table import Cell, Number, Table
from orderlearn.report.charts import cs_curves, estimates_against_labels, learning_curve
from orderlearn.report.exports import write_metrics, write_predictions, write_rows
from orderlearn.report.record import Record
from orderlearn.report.scores import INTERVALS, breakdowns, confusion, cs, cs_note, mae, measure
from orderlearn.report.suspects import by_suspicion, suspects
from orderlearn.report.wording import UNITS, encoder_name

GRADED = {
    "accuracy": "Accuracy",
    "qwk": "Quadratic weighted kappa",
    "calibration_error": "Calibration error of the likeliest grade",
}


def write_model_report(
    result: Result,
    title: str,
    skipped: pd.DataFrame,
    out: Path,
    held_out: pd.DataFrame | None = None,
    crops: Sequence[bytes] = (),
) -> None:
    """Write the report. `skipped` has the `image` and `reason` of each unscored image.

    Wrong labels are looked for among the predictions `held_out`, whose `row` indexes `crops`.
    """
    record, card = Record.of(result), result.card
    scatter = png(estimates_against_labels, result.test, record, synthetic=record.synthetic)
    curve = png(cs_curves, {"": {record.method: record}}, synthetic=record.synthetic)
    doubtful = None if held_out is None else by_suspicion(card, held_out)
    sections: Sections = {
        "Headline": [_verdict(record), _headline(result, record), *confusion(record, "confusion")],
        "Labels that may be wrong": [] if doubtful is None else [*suspects(card, doubtful, crops)],
        "Would more labels help?": [*_learning_curve(card, record)],
        "Figures": [
            Figure("estimates", f"Estimate against {record.noun}.", scatter),
            Figure("cs_curve", "The share of errors within each tolerance.", curve),
        ],
        "Where the errors lie": [*breakdowns(record, "", "Errors")],
        "Skipped images": [_skipped(skipped, record)],
    }
    sections = {heading: blocks for heading, blocks in sections.items() if blocks}
    write_parts(sections, out)
    write_page(title, sections, record.synthetic, out)
    write_metrics({title: record}, out)
    write_predictions(result, out / "predictions.csv")
    if doubtful is not None:
        write_rows(
            doubtful[["image", "label", "estimate", "suspicion"]], card, out / "suspects.csv"
        )


def _learning_curve(card: Card, record: Record) -> Iterator[Block]:
    if len(card.curve) < 2:
        return
    (half, before), (count, error) = card.curve[-2:]
    verb, share = "lowered" if error <= before else "raised", abs(1 - error / (before or 1))
    yield (
        f"Going from {half:,} to {count:,} labels {verb} the error by {share:.0%}. Doubling them "
        "again usually gains a little less."
    )
    note = "The errors are of the model's ridge before its calibration, on its training table."
    image = png(learning_curve, card.curve, record, synthetic=record.synthetic)
    yield Figure("learning_curve", "Held-out error against the number of labels.", image, [note])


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
    graded: list[list[Cell]] = [
        [name, measure(record, key, 3)] for key, name in GRADED.items() if key in record.summary
    ]
    rows: list[list[Cell]] = [
        ["Images", measure(record, "n", 0)],
        ["MAE", mae(record)],
        ["MAE of guessing the median", measure(record, "median_mae")],
        ["CS (%)", cs(record)],
        *graded,
        ["Pearson's r", measure(record, "pearson", 3)],
        ["Spearman's ρ", measure(record, "spearman", 3)],
        ["Labels inside their estimate's interval (%)", measure(record, "coverage", 1)],
        ["Mean width of that interval", width],
    ]
    if "unfamiliar" in record.summary:
        rows.insert(1, ["Of those, unfamiliar", measure(record, "unfamiliar", 0)])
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
