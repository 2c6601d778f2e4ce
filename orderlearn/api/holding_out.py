"""Choosing the images that `fit` uses, and splitting off a validation set."""

import numpy as np
import pandas as pd

from orderlearn.api.dataset import name_skipped
from orderlearn.core.errors import UserError, some
from orderlearn.core.progress import note
from orderlearn.data.sampling.rectify import rectify
from orderlearn.data.sampling.settings import RectifySettings, SplitSettings
from orderlearn.data.sampling.splits import split
from orderlearn.data.sampling.units import leaks, nested_order, units, validation_share


def subsample(rows: pd.DataFrame, count: int | None, seed: int) -> pd.DataFrame:
    """Keep the test rows, and a sample of `count` other rows that is stratified by label.

    Each row gets a `turn`. A smaller sample would be the rows whose turns come first.
    """
    fitted = rows[rows["split"] != "test"]
    order = nested_order(fitted["label"], seed) if len(fitted) else fitted.index.to_numpy()
    rows = rows.assign(turn=pd.Series(np.arange(len(order)), order)).fillna({"turn": len(rows)})
    if count is None or count >= len(fitted):
        return rows
    note(f"Using {count:,} of {len(fitted):,} images")
    return rows.drop(order[count:]).reset_index(drop=True)


def hold_out(given: pd.DataFrame, seed: int, crossed: bool) -> pd.DataFrame:
    """Repair the labels, split the dataset, and tell the user what was done.

    If the model will be cross-validated, the only validation rows are those that the table names.
    """
    share = 0 if crossed else validation_share(len(given))
    settings = SplitSettings(test=0, validation=share, seed=seed)
    rectified, changes = rectify(given, RectifySettings())
    rows, redone = split(given, rectified, None, settings, RectifySettings())
    changes = redone if (given["split"] != "").any() else changes
    changes = changes.merge(given.loc[given["problem"] == "", ["image", "split"]])
    name_skipped(changes[changes["field"] == "dropped"].rename(columns={"reason": "problem"}))
    if repaired := (changes["field"] == "label").sum():
        note(f"{repaired:,} copies of a picture took the label that most of its copies have")
    _describe_split(rows, crossed)
    return rows


def _describe_split(rows: pd.DataFrame, crossed: bool) -> None:
    sides = rows["side"].value_counts()
    if "validation" not in sides and not (crossed and units(rows[rows["side"] == "train"]).any()):
        raise UserError("No image can be held out: each shares a subject or picture with training")
    if copies := len(rows) - rows["picture"].nunique():
        note(f"{copies:,} images are copies of others")
    note(", ".join(f"{count:,} {side}" for side, count in sides.items()))
    if known := leaks(rows[rows["side"] != "test"], "subject", "validation").sum():
        note(
            f"{known:,} validation images share a subject with training, so on new subjects "
            "the errors will be larger, and the intervals too narrow"
        )
    if leaked := (rows["leaked_picture"] | rows["leaked_person"]).sum():
        note(f"{leaked:,} test images share a picture or a subject with training or validation")
    trained = rows.loc[rows["side"] == "train", "label"]
    if len(beyond := rows.loc[~rows["label"].between(trained.min(), trained.max()), "image"]):
        note(f"No training label is as low or as high as those of {some(beyond)}")
