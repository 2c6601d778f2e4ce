"""`distil`, which trains a small model to imitate a large one on a user's images."""

import time
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field

from orderlearn.api.cache import Cache, checkpoint_folder, digest
from orderlearn.api.dataset import Dataset, read_crops, read_dataset
from orderlearn.api.labelled import read_for
from orderlearn.api.options import TableOptions, without_none
from orderlearn.api.outputs import check_out
from orderlearn.api.paths import Paths, expand
from orderlearn.api.predicting import predictions
from orderlearn.api.preprocessor import CODE, Preprocessor
from orderlearn.api.scoring import describe, score
from orderlearn.core.errors import UserError
from orderlearn.core.progress import note
from orderlearn.data.own_data.comparisons import holds_comparisons
from orderlearn.data.own_data.layout import is_table
from orderlearn.data.sampling.units import hold_out, units, validation_share
from orderlearn.evaluation.predictions import calibrate, predict_rows
from orderlearn.methods.method import Method
from orderlearn.models.card import Card, Preprocessing
from orderlearn.shipping.distil import fit_comparator, teacher_estimates, train_student
from orderlearn.shipping.settings import DistilSettings
from orderlearn.training.checkpoints import checkpoints_in
from orderlearn.training.loop import repeatable, seed_everything

FEWEST = 20  # images to imitate the teacher on
MOST_HELD_OUT = 1000  # More would hardly improve the intervals.
TIMED = 32


class DistilOptions(TableOptions, DistilSettings):
    seed: int = Field(0, ge=0, lt=2**32)


def distil(
    teacher: Method,
    reader: Preprocessor,
    paths: Paths,
    out: Path | None,
    overwrite: bool,
    options: dict[str, Any],
) -> Method:
    card, alignment = teacher.card, teacher.card.preprocessing.alignment
    defaults: dict[str, Any] = {} if alignment.faces else {"size": 224}
    defaults |= {"min_steps": 0} if options.get("epochs") else {}
    chosen = DistilOptions.parse(defaults | without_none(options))
    if not card.has_scale:
        raise UserError("distil needs a model with a scale. `orderlearn adapt` gives it one.")
    if out is not None:
        check_out(out, overwrite)
    listed = _listed(card, paths, chosen)
    dataset = read_dataset(reader, listed)
    rows = _with_sides(teacher, dataset, listed, chosen.seed)
    training, held_out = rows[rows["side"] == "train"], rows[rows["side"] != "train"]
    places = training["row"].to_numpy()
    taught = teacher_estimates(teacher, dataset.inputs, places)

    small = Preprocessing(
        alignment=alignment.with_changes(size=chosen.size), encoder=chosen.encoder
    )
    with Cache() as cache:
        crops = read_crops(Preprocessor(small).through(cache), listed["path"])
    key = digest([CODE, chosen, training["digest"].tolist(), taught["score"].tolist()]).hex()
    seed_everything(chosen.seed)
    with repeatable(), checkpoint_folder(key) as folder, checkpoints_in(folder):
        features = teacher.features(dataset.inputs, places)
        graph = train_student(card, taught["score"].to_numpy(), features, crops, places, chosen)
        inputs = (own := Preprocessor(small, graph)).inputs(crops)
        student = fit_comparator(
            card, inputs, training.assign(label=taught["estimate"].to_numpy()), graph
        )
    student.remember(inputs, training, "trained")

    if len(held_out):
        outcomes = student.outcomes(inputs, held_out["row"].to_numpy())
        student.card, found = calibrate(
            student.card, predict_rows(student.card, outcomes, held_out)
        )
        scores = {side: score(student.card, part).summary for side, part in found.groupby("side")}
        student.card = student.card.with_scores(scores)
    if out is not None:
        student.save(out)
    _compare_errors(teacher, student, dataset, held_out)
    files = [Path(path) for path in listed["path"].iloc[places[:TIMED]]]
    large, fast = _speed(teacher, reader, files), _speed(student, own, files)
    note(f"Images a second, from their files: {large:,.1f} for the model, {fast:,.1f} distilled")
    return student


def _listed(card: Card, paths: Paths, chosen: DistilOptions) -> pd.DataFrame:
    """List every image once. Tables and class folders give labels, where they have any."""
    named = [Path(path) for path in ([paths] if isinstance(paths, str | PathLike) else paths)]
    files, parts = expand(named, chosen), []
    for source in named:
        has_classes = any(source.glob("*/")) or any(map(is_table, source.glob("*")))
        if has_classes or (is_table(source) and not holds_comparisons(source, chosen)):
            try:
                parts.append(read_for(card, source, chosen).rows)
            except UserError as error:
                if chosen.label_column:
                    raise
                note(f"Taking its images without labels. {error.message}")
    rows = pd.concat([*parts, pd.DataFrame({"path": [str(file) for file in files]}, dtype=object)])
    rows = rows[~rows["path"].map(lambda path: Path(path).resolve()).duplicated()]
    rows = rows.reindex(columns=["path", "label", "subject", "split"]).reset_index(drop=True)
    names = [str(path).encode(errors="backslashreplace").decode() for path in rows["path"]]
    # The dataset would refuse an image without a label, so those get one until their sides are set.
    return rows.assign(image=names, known=rows["label"].notna()).fillna({"label": card.median})


def _with_sides(teacher: Method, dataset: Dataset, listed: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Hold out test rows and other labelled ones, if possible those that the teacher never saw."""
    rows = dataset.rows.assign(known=listed["known"].to_numpy()).query("problem == ''")
    seen = teacher.seen.recognises(
        [dataset.crops[row] for row in rows["row"]], ["trained", "adapted"]
    )
    rows = rows.assign(unit=(unit := units(rows)), seen=unit.isin(unit[seen]))
    test = rows["unit"].isin(rows.loc[rows["split"] == "test", "unit"])
    labelled = rows[rows["known"] & ~test]
    count = min(validation_share(len(rows)) * len(rows), MOST_HELD_OUT)
    fresh = labelled[~labelled["seen"]]
    pool = fresh if len(fresh) >= min(count, 5 * FEWEST) else labelled
    held = pool.index if len(pool) <= count else hold_out(pool, count / len(pool), seed)
    validation = rows["unit"].isin(rows.loc[held, "unit"])
    rows["side"] = np.select([test, validation], ["test", "validation"], "train")
    if (count := (rows["side"] == "train").sum()) < FEWEST:
        raise UserError(f"distil needs at least {FEWEST} images to train on, not {count}")
    rows = rows[(rows["side"] == "train") | rows["known"]]
    note(", ".join(f"{n:,} {side}" for side, n in rows["side"].value_counts().items()))
    return rows


def _compare_errors(teacher: Method, student: Method, dataset: Dataset, rows: pd.DataFrame) -> None:
    for side, part in rows.groupby("side"):
        if not part["seen"].all():
            fresh = part[~part["seen"]]
            outcomes = teacher.outcomes(dataset.inputs, fresh["row"].to_numpy())
            scores = score(teacher.card, predict_rows(teacher.card, outcomes, fresh)).summary
            which = "that it has not seen" if teacher.seen.fingerprints else "(it may know them)"
            note(describe(f"The model, on the {side} images {which}", scores))
        elif scores := teacher.card.scores.get("validation", {}):
            note(describe("The model has seen these images. Its own validation", scores))
        note(describe(f"Distilled, on the {side} images", student.card.scores[side]))
    if not student.card.radii:
        note("Too few labels were given to measure the error, so intervals span all the ranks")


def _speed(network: Method, reader: Preprocessor, files: list[Path]) -> float:
    next(predictions(network, reader, files[:1], True, False, None))  # This loads the encoder.
    start = time.perf_counter()
    count = len(list(predictions(network, reader, files, True, False, None)))
    return count / (time.perf_counter() - start)
