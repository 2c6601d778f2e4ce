"""The files of a report that programs read: metrics, curves and predictions."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from orderlearn.evaluation.result import Result
from orderlearn.models.card import Card
from orderlearn.render.document import write_text
from orderlearn.render.text import csv_text
from orderlearn.report.record import Record
from orderlearn.report.wording import label_name

METRICS = ["mae", "cs5", "n", "cs", "tolerance", "median_mae", "validation_mae", "spearman"]
METRICS += ["pearson", "type_accuracy", "coverage", "unfamiliar", "already_seen"]
METRICS += ["accuracy", "qwk", "recall", "confusion", "calibration_error"]
PREDICTIONS = [
    "image",
    "label",
    "estimate",
    "score",
    "low",
    "high",
    "seed",
    "fold",
    "group",
    "chain",
]
PREDICTIONS += ["leaked_picture", "leaked_person"]


def write_metrics(records: Mapping[str, Record], out: Path) -> None:
    metrics = {name: _metrics(record) for name, record in records.items()}
    write_text(out / "metrics.json", json.dumps(metrics, indent=1) + "\n")


def write_curve(record: Record, path: Path) -> None:
    """Write the CS curve as CSV, for `dvc plots`."""
    heading, mark = (["synthetic"], [True]) if record.synthetic else ([], [])
    rows = ([tolerance, round(cs, 4), *mark] for tolerance, cs in record.cs_curve)
    write_text(path, csv_text([["tolerance", "cs", *heading], *rows]))


def write_predictions(result: Result, path: Path) -> None:
    write_rows(
        result.test.filter([*PREDICTIONS, *result.card.probability_columns]), result.card, path
    )


def write_rows(rows: pd.DataFrame, card: Card, path: Path) -> None:
    rows, grades = rows.copy(), card.grades
    for column in ("label", "estimate") if grades else ():
        rows[f"{column}_grade"] = [label_name(value, grades) for value in rows[column]]
    if card.synthetic:
        rows["synthetic"] = True
    write_text(path, csv_text([rows.columns, *rows.itertuples(index=False)]))


def _metrics(record: Record) -> dict[str, Any]:
    summary = record.summary
    flat = {name: summary[name] for name in METRICS if summary.get(name) is not None}
    if summary.get("ordinality"):
        flat["ordinality"] = summary["ordinality"]["all"]
    votes = summary.get("comparisons", {})
    flat |= {f"comparisons_{name}": value for name, value in votes.items() if value is not None}
    for name in ("mae", "cs"):
        flat[f"{name}_low"], flat[f"{name}_high"] = summary[f"{name}_interval"]
    return flat | {"seeds": record.seeds} | ({"synthetic": True} if record.synthetic else {})
