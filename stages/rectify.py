"""Find the copies of each picture, and repair labels that disagree within a person or picture."""

import shutil
from pathlib import Path

import click
import pandas as pd

from orderlearn.core.progress import note
from orderlearn.data.datasets.vote_column import with_scores_as_labels
from orderlearn.data.images.pack import Pack
from orderlearn.data.sampling.pictures import with_pictures
from orderlearn.data.sampling.rectify import rectify, with_crops
from orderlearn.data.sampling.settings import RectifySettings
from stages.common import PATH, params, writing


@click.command(help=__doc__)
@click.argument("dataset", type=PATH)
@click.argument("aligned", type=PATH)
@click.argument("out", type=PATH)
def main(dataset: Path, aligned: Path, out: Path) -> None:
    manifest = pd.read_parquet(dataset / "manifest.parquet")
    crops = Pack(aligned / "crops.arrow")
    given = with_scores_as_labels(with_pictures(with_crops(manifest, crops.index), crops))
    rectified, changes = rectify(given, RectifySettings.parse(params()["rectify"], "rectify"))
    with writing(out) as folder:
        given.to_parquet(folder / "given.parquet")
        rectified.to_parquet(folder / "rectified.parquet")
        changes.to_parquet(folder / "changes.parquet")
        for name in ("lists.parquet", "about.json"):
            shutil.copyfile(dataset / name, folder / name)
    dropped = changes["field"] == "dropped"
    note(f"{(~dropped).sum():,} labels repaired, {dropped.sum():,} images dropped")


if __name__ == "__main__":
    main()
