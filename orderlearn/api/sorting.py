"""`sort` puts images in order, by a model or between two sentences."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from orderlearn.api.cache import Cache
from orderlearn.api.model import Model, load
from orderlearn.api.options import ImageOptions, without_none
from orderlearn.api.paths import Paths, expand
from orderlearn.api.predicting import UNLIKE
from orderlearn.api.preprocessor import Preprocessor
from orderlearn.api.sheets import check_sheet, write_sheet
from orderlearn.core.errors import UserError
from orderlearn.core.progress import note, progress
from orderlearn.data.images.status import Status
from orderlearn.data.own_data.layout import Layout

Scored = tuple[str, float | None, str]  # an image, its score and its status


def sort(
    paths: Paths,
    model: Model | str | PathLike[str] | None = None,
    *,
    sheet: str | PathLike[str] | None = None,
    keep_unfamiliar: bool = False,
    overwrite: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """Return `rank`, `image`, `score` and `status`, lowest first. Images without a score come last.

    Give a model, or the sentences `low` and `high`. `sheet` names an HTML file to show the order.
    """
    table = {key: options.pop(key) for key in ("image_column", "images") if key in options}
    chosen = ImageOptions.parse(without_none(options))
    if (model is None) == (chosen.low is None):
        raise UserError("sort needs either --model, or --low and --high")
    if model is not None and (chosen.faces or "size" in chosen.model_fields_set):
        raise UserError("--faces and --size go with --low and --high; a model has its own")
    if sheet is not None:
        check_sheet(Path(sheet), overwrite)
    files = expand(paths, Layout.parse(table))
    with Cache() as cache:
        if model is None:
            scored = list(_between_sentences(files, chosen, cache))
        else:
            model = model if isinstance(model, Model) else load(model, chosen.encoder)
            rows = model.through(cache).stream(files, keep_unfamiliar=keep_unfamiliar)
            scored = [(row.image, row.score, row.status) for row in rows]
    # pandas' own type of text cannot hold a file name that is not UTF-8.
    order = pd.DataFrame(scored, columns=["image", "score", "status"], dtype=object)
    order = order.astype({"score": float})
    order = order.sort_values("score", kind="stable", ignore_index=True)
    order.insert(0, "rank", order["score"].rank(method="first").astype("Int64"))
    if count := (order["score"].isna() & (order["status"] == Status.UNFAMILIAR)).sum():
        note(f"{count:,} images are {UNLIKE}. --keep-unfamiliar sorts them too.")
    if sheet is not None:
        title = "Sorted by a model" if model else f"From “{chosen.low}” to “{chosen.high}”"
        write_sheet(order, title, Path(sheet))
    return order


def _between_sentences(files: list[Path], chosen: ImageOptions, cache: Cache) -> Iterator[Scored]:
    preprocessing = chosen.preprocessing()
    axis = chosen.axis(preprocessing)
    assert axis is not None
    found = Preprocessor(preprocessing).through(cache).embedded(files)
    for file, (crop, features) in zip(files, progress(found, "Sorting", len(files)), strict=True):
        score = round(float(axis(features[None])[0]), 4) if crop.status == Status.OK else None
        yield str(file), score, crop.status
