"""Scoring a saved model on labelled images."""

import pandas as pd

from orderlearn.api.preprocessor import Preprocessor
from orderlearn.api.scoring import already_seen, score
from orderlearn.core.errors import UserError, some
from orderlearn.core.progress import note
from orderlearn.evaluation.predictions import predict_rows
from orderlearn.evaluation.result import Result
from orderlearn.methods.method import Method


def evaluate_rows(
    network: Method, reader: Preprocessor, rows: pd.DataFrame
) -> tuple[Result, pd.DataFrame]:
    """Return the result, and the `image` and `reason` of each row that was not scored."""
    _note_references(network, rows)
    dataset = reader.dataset(rows)
    given, known = dataset.rows, already_seen(network, dataset, ["trained", "adapted"])
    reasons = given["problem"].mask(given["image"].isin(known), "already seen by the model")
    usable = given[reasons == ""]
    if usable.empty:
        raise UserError(
            "The model has already seen all of these images, so its error on them would say "
            "nothing about new ones. Give it other images."
        )
    places = usable["row"].to_numpy()
    found = predict_rows(network.card, network.outcomes(dataset.inputs, places), usable)
    unfamiliar = usable["image"][
        ~network.seen.is_familiar(network.features(dataset.inputs, places))
    ]
    if len(unfamiliar):
        note(f"{len(unfamiliar):,} images are unfamiliar, and scored too: {some(unfamiliar, 3)}")
    result = score(network.card, found)
    result.summary.update(unfamiliar=len(unfamiliar), already_seen=len(known))
    return result, given[["image"]].assign(reason=reasons)[reasons != ""]


def _note_references(network: Method, rows: pd.DataFrame) -> None:
    """Warn of images named like a reference, as formats 1 and 2 have no fingerprints to check."""
    named = {reference[:2] for reference in getattr(network.card, "references", ())}
    if count := len(named.intersection(zip(rows["image"], rows["label"], strict=True))):
        note(
            f"{count:,} of these images have the name and label of one of the model's "
            "references. If it was fit on them, it will do worse on new images."
        )
