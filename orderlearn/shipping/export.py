"""Joining a model's encoder and estimator into one ONNX graph, and checking it."""

import copy
import json
from importlib.metadata import version

import numpy as np
import onnx
import torch

from orderlearn.core.errors import UserError
from orderlearn.data.datasets.drawing import draw_face, draw_scene
from orderlearn.data.images.crops import QUALITY, resize
from orderlearn.encoders.base import Encoder
from orderlearn.encoders.frozen import Member
from orderlearn.encoders.int8 import round_in_place
from orderlearn.encoders.own import onnx_session
from orderlearn.encoders.registry import create_encoder
from orderlearn.evaluation.estimate import estimate, predicted_chains, with_intervals
from orderlearn.methods.method import Method
from orderlearn.models.card import Card
from orderlearn.shipping.estimator import OUTPUTS, Estimator
from orderlearn.shipping.graphs import FromPixels, graph_of
from orderlearn.training.inputs import Inputs

TOLERANCE = 0.01  # of the labels' range


def exported(network: Method) -> bytes:
    """Return the graph, once it has given the model's own results on drawn pictures."""
    card, settings = network.card, network.card.preprocessing.encoder
    side = settings.size + settings.margin
    drawn = [*(draw_scene(n / 2, n) for n in range(3)), draw_face(30, "Female", "Asian", 0, 0)]
    pixels = np.stack([np.asarray(resize(image, side)) for image in drawn])
    if network.own_encoder:
        first = onnx.load_from_string(network.own_encoder)
        features = onnx_session(network.own_encoder).run(None, {"pixels": pixels})[0]
    else:
        encoder = FromPixels(_float_encoder(network), settings.size, settings.margin)
        with torch.no_grad():
            first, features = encoder.graph(), encoder(torch.from_numpy(pixels)).numpy()

    estimator, example = Estimator(copy.deepcopy(network).cpu()), torch.from_numpy(features)
    with torch.no_grad():
        estimator(example)  # A ridge prepares its centres at its first call.
    second = graph_of(estimator, example, "features", OUTPUTS)
    first = onnx.compose.add_prefix(first, "encoder/", rename_inputs=False)
    first.ir_version = second.ir_version  # A stored graph may come from another version of onnx.
    model = onnx.compose.merge_models(first, second, [("encoder/features", "features")])
    onnx.helper.set_model_props(model, _metadata(card, side))
    graph = model.SerializeToString()
    _check(network, features, onnx_session(graph).run(None, {"pixels": pixels}))
    return graph


def _float_encoder(network: Method) -> Encoder:
    """Return the encoder in floats, with its weights rounded if `predict` rounds them here."""
    settings = network.card.preprocessing.encoder
    if settings.trained:
        return copy.deepcopy(next(m for m in network.modules() if isinstance(m, Encoder)))
    used = Member(settings, {})
    encoder = create_encoder(settings.with_changes(int8=False), used.encoder.parts)
    round_in_place(encoder, used.prepared)
    return encoder


def _metadata(card: Card, side: int) -> dict[str, str]:
    whole = "the aligned face" if card.preprocessing.alignment.faces else "the image"
    return {
        "orderlearn": version("orderlearn"),
        "size": str(side),
        "faces": json.dumps(card.preprocessing.alignment.faces),
        "resize": f"Resize {whole}, in RGB, to {side} by {side} with Pillow's bicubic filter.",
        "jpeg_quality": str(QUALITY),
        "grades": json.dumps(card.grades),
        "range": json.dumps([card.ranks[0], card.ranks[-1]]),
    }


def _check(network: Method, features: np.ndarray, found: list[np.ndarray]) -> None:
    card, encoder = network.card, network.card.preprocessing.encoder
    frozen = card.preprocessing.with_changes(encoder=encoder.with_changes(trained=False))
    outcomes = network.outcomes(Inputs(frozen, features), np.arange(len(features)))
    expected = with_intervals(card, estimate(card, outcomes, predicted_chains(card, outcomes)))
    for name, values in zip(OUTPUTS, found, strict=True):
        gaps = np.sort(np.abs(values - expected[name].to_numpy())) / np.ptp(card.ranks)
        # The other outputs are rounded, so one image may lie just at a step.
        if not (gap := gaps[-1 if name == "score" else -2]) <= TOLERANCE:
            raise UserError(
                f"The exported {name} differs from predict's by {gap:.1%} of the labels' range, so "
                "nothing was written. ONNX computes with about seven digits: very large labels "
                "are one cause."
            )
