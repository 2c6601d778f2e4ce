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


def halves(table: Path, count: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return rows to fit on, and held-out ones: the test rows, or else those of other subjects."""
    rows = read_labels(table).rows.sample(frac=1, random_state=1)
    held_out = rows["split"] == "test"
    if not held_out.any():
        subjects = rows["subject"].where(rows["subject"] != "", rows["image"])
        held_out = pd.factorize(subjects)[0] % 2 == 0
    columns = rows[["path", "label", "subject"]].rename(columns={"path": "image"})
    return columns[~held_out].head(count), columns[held_out].head(count)


def shares(fitted: pd.DataFrame, tried: dict[str, pd.DataFrame], **options: object) -> str:
    """Return the percentage of each set's images that a model of `fitted` finds unfamiliar."""
    found = {}
    with TemporaryDirectory() as scratch:
        fitted.to_csv(table := Path(scratch, "labels.csv"), index=False)
        model = orderlearn.fit(table, epochs=1, **options)  # Training plays no part in the status.
        for name, rows in tried.items():
            # Unlike `predict`, `evaluate` takes the features from the cache.
            rows.to_csv(table, index=False)
            scores = model.evaluate(table, keep_outliers=True)
            found[name] = round(100 * scores["unfamiliar"] / scores["n"], 1)
    return json.dumps(found)


@click.command(help=__doc__)
@click.argument("others", nargs=-1, type=TABLE)
@click.option("--faces", multiple=True, type=TABLE)
@click.option("--count", default=500, help="Images to fit on, and images to try, of each dataset.")
@click.option("--encoder", default="google/siglip2-base-patch16-224")
@click.option("--size", default=224)
def main(others: list[Path], faces: list[Path], count: int, **options: object) -> None:
    sets = {table.stem: halves(table, count) for table in (*faces, *others)}
    held_out = {name: rows for name, (_, rows) in sets.items()}
    for name, (rows, _) in sets.items():
        click.echo(f"{name}: {shares(rows, held_out, **options)}")
    for table in faces[:1]:
        portraits = {other.stem: held_out[other.stem] for other in faces}
        found = shares(sets[table.stem][0], portraits, faces=True, **options)
        click.echo(f"{table.stem}, with --faces: {found}")


if __name__ == "__main__":
    main()
