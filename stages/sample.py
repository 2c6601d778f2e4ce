"""Choose the images that train, validate and test."""

import shutil
from pathlib import Path

import click
import pandas as pd

from orderlearn.core.progress import note
from orderlearn.data.sampling.composition import composition
from orderlearn.data.sampling.scarcity import thin
from orderlearn.data.sampling.settings import DATASET_CHANGES, THINNED, RectifySettings, Split
from orderlearn.data.sampling.splits import split
from stages.common import PATH, params, writing


@click.command(help=__doc__)
@click.argument("name")
@click.argument("dataset", type=PATH)
@click.argument("out", type=PATH)
def main(name: str, dataset: Path, out: Path) -> None:
    settings = Split.parse(params()["sample"][name], f"sample.{name}")
    repairs = RectifySettings.parse(params()["rectify"], "rectify")
    given, rectified, lists = (
        pd.read_parquet(dataset / f"{table}.parquet") for table in ("given", "rectified", "lists")
    )
    rows, changes = split(given, rectified, lists, settings, repairs)
    with writing(out) as folder:
        if settings.shots or settings.shift:
            kept = thin(rows, settings)
            rows.drop(kept.index).query("fold == 0")[["label"]].to_parquet(folder / THINNED)
            rows = kept.reset_index(drop=True)
        rows.to_parquet(folder / "rows.parquet")
        changes.to_parquet(folder / "changes.parquet", index=False)
        composition(rows, rectified).to_parquet(folder / "composition.parquet")
        shutil.copyfile(dataset / "changes.parquet", folder / DATASET_CHANGES)
        shutil.copyfile(dataset / "about.json", folder / "about.json")
    sides = rows.loc[rows["fold"] == 0, "side"].value_counts()
    note(", ".join(f"{count:,} {side}" for side, count in sides.items()))


if __name__ == "__main__":
    main()
