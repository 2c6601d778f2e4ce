"""`fit`: the whole pipeline for one labelled set, in one call."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from orderlearn.api import defaults
from orderlearn.api.labelled import read_labelled, refuse_missing_codes
from orderlearn.api.methods import train
from orderlearn.api.model import Model
from orderlearn.api.options import FitOptions
from orderlearn.api.outputs import check_out
from orderlearn.api.preprocessor import Preprocessor, name_skipped
from orderlearn.api.scoring import describe, score
from orderlearn.core.errors import UserError, some
from orderlearn.core.progress import note
from orderlearn.data.sampling.rectify import rectify
from orderlearn.data.sampling.settings import RectifySettings, SplitSettings
from orderlearn.data.sampling.splits import split
from orderlearn.data.sampling.units import leaks
from orderlearn.evaluation.predictions import calibrate, predict_rows
from orderlearn.methods.language.prompts import create_prompts
from orderlearn.methods.language.tower import TextTower
from orderlearn.methods.language.words import rank_words
from orderlearn.order.ranks import ranks_of

FEWEST_IMAGES = 10


def fit(
    labels: str | PathLike[str],
    out: str | PathLike[str] | None = None,
    *,
    overwrite: bool = False,
    **options: Any,
) -> Model:
    """Train on a table with `image` and `label`, or on a folder of class folders.

    The options are those of `orderlearn fit`, which `FitOptions` lists.
    """
    chosen = FitOptions.parse(options)
    if out is not None:
        check_out(Path(out), overwrite)
    labelled = read_labelled(Path(labels), chosen.order, chosen)
    chosen = chosen.model_copy(update={"order": labelled.grades})
    if not labelled.grades:
        # A user who sets the scale has looked at the labels.
        has_scale = chosen.scale is not None or chosen.tau is not None
        refuse_missing_codes(labelled.rows, chosen.keep_outliers or has_scale)
    used = _sampled(labelled.rows, chosen)
    _check_before_embedding(used, chosen)
    preprocessor = Preprocessor(chosen.preprocessing(chosen.are_ages(used["label"].to_numpy())))
    given, _, inputs = preprocessor.dataset(used, to_train=True)
    rows = _hold_out(given, chosen.seed)
    ranker = train(inputs, rows, chosen, labelled.grades)
    ranker.remember(inputs, rows[rows["side"] == "train"], "trained")
    held_out = rows[rows["side"] != "train"]
    outcomes = ranker.outcomes(inputs, held_out["row"].to_numpy())
    card = ranker.card.but(grades=labelled.grades)
    ranker.card, found = calibrate(card, predict_rows(card, outcomes, held_out))
    model = Model(ranker, preprocessor)
    if out is not None:
        model.save(out, overwrite)
    for side in ("validation", "test"):
        if (found["side"] == side).any():
            model.scores[side] = score(model.card, found[found["side"] == side]).summary
            note(describe(side.title(), model.scores[side]))
    return model


def _sampled(rows: pd.DataFrame, options: FitOptions) -> pd.DataFrame:
    """Evenly spaced in the order of the labels, so the lowest and highest stay. So do test rows."""
    fitted = rows[rows["split"] != "test"]
    if options.sample is None or options.sample >= len(fitted):
        return rows
    ordered = fitted.sample(frac=1, random_state=options.seed).sort_values("label", kind="stable")
    kept = ordered.index[np.linspace(0, len(ordered) - 1, options.sample).round().astype(int)]
    note(f"Using {len(kept):,} of {len(fitted):,} images")
    return rows.drop(fitted.index.difference(kept)).reset_index(drop=True)


def _check_before_embedding(rows: pd.DataFrame, options: FitOptions) -> None:
    rows = rows[rows["split"].isin(["", "train"])]
    if len(rows) < FEWEST_IMAGES:
        raise UserError(f"fit needs at least {FEWEST_IMAGES} images to train on, not {len(rows)}")
    if rows["label"].nunique() < 2:
        raise UserError("All the images have the same label, so there is no order to learn")
    if options.chains == "group" and rows.loc[rows["group"] != "", "group"].nunique() < 2:
        raise UserError("Chains by group need a group column with at least two values")
    if options.uses_order:
        options.ordering(rows["label"].to_numpy())
    if options.uses_language:
        if not (options.template or options.are_ages(rows["label"].to_numpy())):
            raise UserError('These labels need a sentence, such as --template "a {} apple."')
        names = rank_words(ranks_of(rows["label"].to_numpy()).tolist(), options.order)
        create_prompts(TextTower(options.encoder), names, options.prompting())


def _hold_out(given: pd.DataFrame, seed: int) -> pd.DataFrame:
    settings = SplitSettings(test=0, validation=defaults.validation_share(len(given)), seed=seed)
    rectified, changes = rectify(given, RectifySettings())
    rows, redone = split(given, rectified, None, settings, RectifySettings())
    changes = redone if (given["split"] != "").any() else changes
    changes = changes[changes["image"].isin(given.loc[given["problem"] == "", "image"])]
    dropped = changes[changes["field"] == "dropped"].rename(columns={"reason": "problem"})
    name_skipped(dropped.merge(given[["image", "split"]]))
    if repaired := (changes["field"] == "label").sum():
        note(f"{repaired:,} copies of a picture took the label that most of its copies have")
    rows = _without_copies_in_validation(rows)
    sides = rows["side"].value_counts()
    if "validation" not in sides:
        raise UserError("No image can be held out: each shares a subject or picture with training")
    if copies := len(rows) - rows["picture"].nunique():
        note(f"{copies:,} images are copies of others, and stay on the same side as those")
    note(", ".join(f"{count:,} {side}" for side, count in sides.items()))
    if leaked := (rows["leaked_picture"] | rows["leaked_person"]).sum():
        note(f"{leaked:,} test images share a picture or a subject with the other sides")
    trained = rows.loc[rows["side"] == "train", "label"]
    if len(beyond := rows.loc[~rows["label"].between(trained.min(), trained.max()), "image"]):
        note(f"No training label is as low or as high as those of {some(beyond)}")
    return rows


def _without_copies_in_validation(rows: pd.DataFrame) -> pd.DataFrame:
    """A user's own split may have them, and they would make the intervals too narrow."""
    fitted = rows[rows["side"] != "test"]
    copies = fitted[leaks(fitted, "picture", "validation")]
    name_skipped(copies.assign(split="validation", problem="a copy of a training picture"))
    if known := leaks(fitted.drop(copies.index), "subject", "validation").sum():
        note(
            f"{known:,} validation images share a subject with training, so on new subjects "
            "the errors will be larger, and the intervals too narrow"
        )
    return rows.drop(copies.index)
