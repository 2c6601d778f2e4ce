"""How often a model calls its own kind of image unfamiliar, and how often the other kinds.

Each table is one dataset, as `fit` reads it. The first of `--faces` also gets a model that aligns
faces, which is tried on all the tables given as `--faces`.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import pandas as pd

import orderlearn
from orderlearn.data.own_data.labels import read_labels

TABLE = click.Path(exists=True, dir_okay=False, path_type=Path)


def halves(table: Path, count: int) -> tuple[pd.DataFrame, list[str]]:
    """Rows to fit on, and the paths of held-out images: the test rows, or else other subjects."""
    rows = read_labels(table).rows.sample(frac=1, random_state=1)
    if (rows["split"] == "test").any():
        held_out = rows["split"] == "test"
    else:
        held_out = (
            pd.factorize(rows["subject"].where(rows["subject"] != "", rows["image"]))[0] % 2 == 0
        )
    fitted = rows[~held_out].head(count)
    columns = fitted[["path", "label", "subject"]].rename(columns={"path": "image"})
    return columns, rows.loc[held_out, "path"].head(count).tolist()


def shares(rows: pd.DataFrame, images: dict[str, list[str]], **options: object) -> dict[str, float]:
    """For each set of images, the percentage of those read that the model finds unfamiliar."""
    with TemporaryDirectory() as scratch:
        rows.to_csv(table := Path(scratch, "labels.csv"), index=False)
        model = orderlearn.fit(table, epochs=1, **options)  # training plays no part in the status
    found = {name: model.predict(paths)["status"] for name, paths in images.items()}
    return {
        name: round(
            100 * (status == "unfamiliar").sum() / status.isin(["ok", "unfamiliar"]).sum(), 1
        )
        for name, status in found.items()
    }


@click.command(help=__doc__)
@click.argument("others", nargs=-1, type=TABLE)
@click.option("--faces", multiple=True, type=TABLE)
@click.option("--count", default=500, help="Images to fit on, and images to try, of each dataset.")
@click.option("--encoder", default="google/siglip2-base-patch16-224")
@click.option("--size", default=224)
def main(others: list[Path], faces: list[Path], count: int, **options: object) -> None:
    sets = {table.stem: halves(table, count) for table in (*faces, *others)}
    held_out = {name: paths for name, (_, paths) in sets.items()}
    for name, (rows, _) in sets.items():
        click.echo(f"{name}: {json.dumps(shares(rows, held_out, **options))}")
    for table in faces[:1]:
        portraits = {other.stem: held_out[other.stem] for other in faces}
        found = shares(sets[table.stem][0], portraits, faces=True, **options)
        click.echo(f"{table.stem}, with --faces: {json.dumps(found)}")


if __name__ == "__main__":
    main()
