"""Predicting from image files, batch by batch."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, zip_longest
from typing import TYPE_CHECKING, Any

import numpy as np

from orderlearn.api.preprocessor import STREAMED, Preprocessor
from orderlearn.api.rows import Prediction, as_labels, as_score
from orderlearn.core.progress import batched, progress
from orderlearn.data.faces.align import Crop
from orderlearn.data.images.files import ImageFile
from orderlearn.data.images.status import Status
from orderlearn.encoders.base import Encoder
from orderlearn.evaluation.estimate import estimate, predicted_chains, with_intervals
from orderlearn.methods.method import Method
from orderlearn.models.card import Card
from orderlearn.training.inputs import Inputs

if TYPE_CHECKING:
    from orderlearn.api.explaining import Explainer

BOX = ("left", "top", "right", "bottom")
UNLIKE = "unlike the images that the model has seen"


def encode(network: Method, reader: Preprocessor, crops: list[Crop]) -> tuple[list[Crop], Inputs]:
    """Encode the crops. Return them, with the unfamiliar ones marked, and their features."""
    inputs = reader.inputs([crop.bytes for crop in crops])
    features = network.features(inputs, np.arange(len(crops)))
    marked = [
        crop
        if familiar or crop.status != Status.OK
        else crop._replace(
            status=Status.UNFAMILIAR, reason="; ".join(filter(None, [UNLIKE, crop.reason]))
        )
        for crop, familiar in zip(crops, network.seen.is_familiar(features), strict=True)
    ]
    # A network with several trained encoders needs the pixels for each of them.
    encoders = sum(isinstance(module, Encoder) for module in network.modules())
    return marked, replace(inputs, data=features) if encoders <= 1 else inputs


def is_estimated(crop: Crop, keep_unfamiliar: bool) -> bool:
    return crop.status == Status.OK or (keep_unfamiliar and crop.status == Status.UNFAMILIAR)


def predictions(
    network: Method,
    reader: Preprocessor,
    files: Sequence[ImageFile],
    keep_unfamiliar: bool,
    all_faces: bool,
    explainer: "Explainer | None",
) -> Iterator[Prediction]:
    card, numbers = network.card, count(1)
    read = zip(
        files, progress(reader.crops(files, all_faces), "Predicting", len(files)), strict=True
    )
    faces = ((file, crop) for file, first in read for crop in (first, *first.others))
    for batch in batched(faces, STREAMED):
        crops, inputs = encode(network, reader, [crop for _, crop in batch])
        outcomes = network.outcomes(inputs, np.arange(len(crops)))
        chains = predicted_chains(card, outcomes)
        found = with_intervals(card, estimate(card, outcomes, chains)).to_dict("records")
        compared = network.comparisons(inputs, outcomes) if explainer else outcomes.values
        for place, (crop, row) in enumerate(zip(crops, found, strict=True)):
            file, number = batch[place][0], next(numbers)
            known = is_estimated(crop, keep_unfamiliar)
            if explainer and known:
                explainer.draw(
                    number, file, crop.bytes, compared[place], chains[place], row["estimate"]
                )
            yield _prediction(card, str(file), crop, row if known else None, chains[place])


def _prediction(
    card: Card, image: str, crop: Crop, row: dict[str, Any] | None, chain: int
) -> Prediction:
    box = dict(zip_longest(BOX, crop.box)) if card.preprocessing.alignment.faces else {}
    p = {name: round(row[name], 4) if row else None for name in card.probability_columns}
    if not row:
        return Prediction(
            image, None, None, None, crop.status, None, None, crop.reason, None, box, p
        )
    value, low, high = as_labels(card, row["estimate"], row["low"], row["high"])
    name, score = card.chains[chain] if len(card.chains) > 1 else None, as_score(card, row["score"])
    return Prediction(
        image, value, low, high, crop.status, row["at_edge"], name, crop.reason, score, box, p
    )
