"""Pack a folder of your own images, with their labels or comparisons."""

import re
from dataclasses import replace
from pathlib import Path

import click
import pandas as pd

from orderlearn.core.errors import UserError, some
from orderlearn.core.progress import note
from orderlearn.data.datasets.manifest import About
from orderlearn.data.datasets.packing import write_dataset
from orderlearn.data.datasets.settings import OwnData
from orderlearn.data.own_data.comparisons import holds_comparisons, read_comparisons
from orderlearn.data.own_data.labels import Labelled, read_labels
from orderlearn.data.own_data.layout import Layout
from orderlearn.data.own_data.missing_codes import check_missing_codes
from stages.common import PATH, params, writing


@click.command(help=__doc__)
@click.argument("name")
@click.argument("out", type=PATH)
def main(name: str, out: Path) -> None:
    entry = OwnData.parse(params()["collect"][name], f"collect.{name}")
    try:
        labelled = _read(entry)
    except UserError as error:
        raise UserError(_with_keys(error.message, name)) from None
    folder = entry.folder.resolve()
    paths = [Path(path) for path in labelled.rows["path"]]
    if outside := [p for p in paths if not (p.parent.resolve().is_relative_to(folder))]:
        raise UserError(
            f"collect.{name}.folder must hold every image, or DVC would miss their changes. "
            f"Outside it: {some(outside)}"
        )
    rows = pd.concat([labelled.rows, labelled.skipped.rename(columns={"reason": "problem"})])
    with writing(out) as packed:
        write_dataset(rows.assign(source=name), About(grades=labelled.grades), packed)


def _read(entry: OwnData) -> Labelled:
    values = entry.model_dump(include=set(Layout.model_fields))
    layout = Layout.parse(values | {"images": entry.images and entry.folder / entry.images})
    if holds_comparisons(source := entry.folder / (entry.table or ""), layout):
        note((compared := read_comparisons(source, layout)).summary())
        return replace(compared, skipped=compared.skipped[:0])  # Those are pairs, not images.
    labelled = read_labels(source, entry.order, layout)
    note(labelled.summary())
    if not labelled.grades:
        check_missing_codes(labelled.rows, entry.keep_outliers)
    return labelled


def _with_keys(message: str, name: str) -> str:
    """Messages name the options of `fit`, which in the pipeline are keys in params.yaml."""
    options = "|".join(key.replace("_", "-") for key in OwnData.model_fields)
    message = message.replace("--keep-outliers", "--keep-outliers: true")
    message = re.sub(r"(?<=-column) (?=none\b|\w+;)", ": ", message)
    return re.sub(
        rf"--({options})\b", lambda m: f"collect.{name}.{m[1].replace('-', '_')}", message
    )


if __name__ == "__main__":
    main()
