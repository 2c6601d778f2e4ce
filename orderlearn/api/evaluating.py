"""`evaluate`, which scores a model on a table of labels or of comparisons."""

from pathlib import Path
from typing import Any

import pandas as pd

from orderlearn.api.frames import Labels, as_file
from orderlearn.api.labelled import read_for
from orderlearn.api.options import table_options
from orderlearn.api.outputs import writing
from orderlearn.api.preprocessor import Preprocessor
from orderlearn.api.scoring import evaluate_rows, evaluate_votes
from orderlearn.core.errors import UserError
from orderlearn.core.progress import note
from orderlearn.data.own_data.comparisons import holds_comparisons, read_comparisons
from orderlearn.methods.method import Method
from orderlearn.report.votes_report import write_votes_report


def evaluate(
    network: Method,
    reader: Preprocessor,
    labels: Labels,
    out: Path | None,
    overwrite: bool,
    options: dict[str, Any],
) -> dict[str, Any]:
    with as_file(labels, options) as (source, options):
        chosen, title = table_options(options, out, overwrite), source.resolve().stem
        if holds_comparisons(source, chosen):
            note((compared := read_comparisons(source, chosen, testing=True)).summary())
            scores, left_out = evaluate_votes(network, reader, compared.rows)
            if out is not None:
                skipped = pd.concat([compared.skipped, left_out])
                with writing(out, overwrite) as folder:
                    write_votes_report(scores, title, skipped, network.card.synthetic, folder)
            return scores
        if not network.card.has_scale:
            raise UserError(
                "This model learnt from comparisons, and has no scale to measure labels on. "
                "Give it one with adapt, or evaluate it on comparisons."
            )
        labelled = read_for(network.card, source, chosen)
        report = evaluate_rows(network, reader, _test_rows(labelled.rows, source))
    if out is not None:
        skipped = pd.concat([labelled.skipped, report.skipped])
        report._replace(skipped=skipped).write(title, out, overwrite)
    return report.result.summary


def _test_rows(rows: pd.DataFrame, source: Path) -> pd.DataFrame:
    if (rows["split"] == "").all():
        return rows
    if not (test := rows["split"] == "test").any():
        raise UserError(f"{source} has a split column, but no test row to score")
    note(f"Scoring the {test.sum():,} test rows")
    # The other images of their subjects show whether the model has seen those subjects.
    return rows[test | rows["subject"].isin(set(rows.loc[test, "subject"]) - {""})]
