"""How many copies are found, how many other pictures merge, and how long it takes.

    python -m benchmarks.copies TABLE... [--size 224] [--pairs FOLDER]

A table is a CSV file with the column `image`, and optionally `split`. Without a table, the
neighbour search alone is timed on random points. Times are CPU seconds.
"""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd
from PIL import Image

from orderlearn.data.copies.descriptors import DIMENSIONS
from orderlearn.data.copies.fingerprints import fingerprints, recognised
from orderlearn.data.copies.grouping import SHORTLIST, group_copies
from orderlearn.data.copies.neighbours import neighbours
from orderlearn.data.faces.align import align
from orderlearn.data.faces.settings import AlignSettings
from orderlearn.data.images.crops import decode_crop
from orderlearn.data.sampling.pictures import with_pictures
from orderlearn.data.sampling.units import leaks
from tests.support.copies import COPIES, crop_of, saved, views

EACH = 50  # images for each kind of copy
UNSEEN = 400
MANY = 250_000


def cpu_ms(count: int, work: Callable[..., Any], *arguments: object) -> tuple[float, Any]:
    start = time.process_time()
    result = work(*arguments)
    return round(1000 * (time.process_time() - start) / count, 2), result


def as_given(rows: pd.DataFrame, crops: list[bytes]) -> pd.DataFrame:
    """What merges in the dataset itself. Exact copies count as one image."""
    cost, rows = cpu_ms(len(rows), with_pictures, rows, crops)
    distinct = rows.drop_duplicates("digest")
    merged, largest = distinct["picture"].duplicated(keep=False), distinct.value_counts("picture")
    print(f"  {merged.sum()} of {len(distinct)} merge, at most {largest.max()} in one; {cost} ms")
    if "split" in rows:
        sides = rows.assign(side=rows["split"])
        print(
            "  leaked test images:", {k: int(leaks(sides, k).sum()) for k in ("digest", "picture")}
        )
    return distinct[merged]


def planted(rows: pd.DataFrame, crops: list[bytes], size: int) -> None:
    """Copies of the last images are added, and some images are replaced by three views."""
    images = (Image.open(path).convert("RGB") for path in rows["path"][::-1])
    made = {
        kind: [crop_of(saved(copy(next(images)), 90), size) for _ in range(EACH)]
        for kind, copy in COPIES.items()
    }
    copies = [crop for kind in made.values() for crop in kind]
    made["views"] = [crop_of(saved(v, 90), size) for _ in range(EACH) for v in views(next(images))]
    newest = crops[::-1]
    every = [*made["views"], *copies, *newest[: len(copies)], *newest[len(copies) + EACH :]]
    groups = group_copies(every, [""] * len(every))
    triples, added, originals, _ = np.split(groups, 3 * EACH + len(copies) * np.arange(3))
    shares = [*(added == originals).reshape(-1, EACH), np.ptp(triples.reshape(-1, 3), axis=1) == 0]
    print("  grouped:", {kind: float(s.mean()) for kind, s in zip(made, shares, strict=True)})

    cost, known = cpu_ms(len(crops), fingerprints, crops)
    found = {kind: round(float(recognised(made[kind], known).mean()), 2) for kind in made}
    print(f"  recognised: {found}; {cost} ms a fingerprint")
    count = min(UNSEEN, len(crops) // 2)
    unseen = np.flatnonzero(~rows["digest"].duplicated().to_numpy()[-count:]) + len(crops) - count
    # Made-up fingerprints take every two bytes from a random image, to resemble the dataset.
    random, seen = np.random.default_rng(0), known[:-count]
    padding = np.column_stack([random.choice(column, MANY) for column in seen.view("<u2").T])
    for among in (seen, np.concatenate([seen, padding.view(np.uint8)])[:MANY]):
        cost, found_too = cpu_ms(len(unseen), recognised, [crops[row] for row in unseen], among)
        print(f"  {found_too.sum()} of {len(unseen)} unseen found among {len(among)}; {cost} ms")


def save_pairs(merged: pd.DataFrame, crops: list[bytes], path: Path) -> None:
    """A contact sheet of random merged pairs, since a dataset's real copies are no errors."""
    groups = list(merged.sample(frac=1, random_state=0).groupby("picture", sort=False)["row"])
    sheet = Image.new("RGB", (7 * 200, 8 * 100), "white")
    for place, (_, rows) in enumerate(groups[:56]):
        for side, row in enumerate(rows[:2]):
            sheet.paste(
                decode_crop(crops[row], 96), (place % 7 * 200 + side * 96, place // 7 * 100)
            )
    sheet.save(path)


@click.command(help=__doc__)
@click.argument("tables", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--size", default=224, help="The side of the crops.")
@click.option("--pairs", type=click.Path(exists=True, path_type=Path), help="For contact sheets.")
def main(tables: tuple[Path, ...], size: int, pairs: Path | None) -> None:
    for table in tables:
        rows = pd.read_csv(table)
        # The thresholds were chosen on the first half of this order, so the last rows are tested.
        rows = rows.iloc[np.random.default_rng(0).permutation(len(rows))].reset_index(drop=True)
        rows["path"] = [table.parent / image for image in rows["image"]]
        files = ((path.read_bytes(), True) for path in rows["path"])
        read = list(align(files, AlignSettings(size=size)))
        crops = [crop.bytes for crop in read]
        rows = rows.assign(row=rows.index, digest=[crop.digest for crop in read])
        print(table.stem)
        merged = as_given(rows, crops)
        if pairs:
            save_pairs(merged, crops, pairs / f"{table.stem}.png")
        planted(rows, crops, size)
    for count in () if tables else (2_500, 25_000, MANY):
        points = np.random.default_rng(0).standard_normal((count, DIMENSIONS), np.float32)
        print(f"{count} points: {cpu_ms(count, neighbours, points, SHORTLIST)[0]} ms each")


if __name__ == "__main__":
    main()
