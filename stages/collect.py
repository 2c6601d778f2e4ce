"""Pack a folder of your own images, with their labels."""

from pathlib import Path

import click
import pandas as pd

from orderlearn.core.errors import UserError, some
from orderlearn.core.progress import note
from orderlearn.datasets.manifest import About
from orderlearn.datasets.packing import write_dataset
from orderlearn.datasets.settings import OwnData
from orderlearn.own_data.labels import read_labels
from stages.common import PATH, params, writing


@click.command(help=__doc__)
@click.argument("name")
@click.argument("out", type=PATH)
def main(name: str, out: Path) -> None:
    entry = OwnData.parse(params()["collect"][name], f"collect.{name}")
    labelled = read_labels(entry.folder / (entry.table or ""), entry.order)
    note(labelled.summary())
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


if __name__ == "__main__":
    main()
