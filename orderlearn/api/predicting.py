"""Predicting from image files, batch by batch."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from orderlearn.api.preprocessor import STREAMED, Preprocessor
from orderlearn.api.rows import Prediction, as_labels, as_score
from orderlearn.core.progress import batched, progress
from orderlearn.data.faces.align import Crop
from orderlearn.data.images.status import Status
from orderlearn.encoders.base import Encoder
from orderlearn.evaluation.estimate import estimate, predicted_chains, with_intervals
from orderlearn.methods.method import Method
from orderlearn.methods.scores.method import BradleyTerry
from orderlearn.training.inputs import Inputs

if TYPE_CHECKING:
    from orderlearn.api.explaining import Explainer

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
    files: list[Path],
    keep_unfamiliar: bool,
    explainer: "Explainer | None",
) -> Iterator[Prediction]:
    card, numbered = network.card, enumerate(files, 1)
    for batch in batched(progress(reader.crops(files), "Predicting", len(files)), STREAMED):
        crops, inputs = encode(network, reader, batch)
        outcomes = network.outcomes(inputs, np.arange(len(crops)))
        chains = predicted_chains(card, outcomes)
        found = with_intervals(card, estimate(card, outcomes, chains)).itertuples()
        compared = outcomes.values
        if explainer and isinstance(network, BradleyTerry):
            compared = network.against_landmarks(np.asarray(inputs.data))
        for crop, row, chain, values in zip(crops, found, chains, compared, strict=True):
            number, path = next(numbered)
            if not is_estimated(crop, keep_unfamiliar):
                yield Prediction(
                    str(path), None, None, None, crop.status, None, None, crop.reason, None
                )
                continue
            if explainer:
                explainer.draw(number, path, crop.bytes, values, chain, row.estimate)
            value, low, high = as_labels(card, row.estimate, row.low, row.high)
            name = card.chains[chain] if len(card.chains) > 1 else None
            yield Prediction(
                str(path),
                value,
                low,
                high,
                crop.status,
                row.at_edge,
                name,
                crop.reason,
                as_score(card, row.score),
            )
