"""Embedding, against the same model through stock transformers in fp32."""

from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import torch
import transformers
from PIL import Image
from scipy.stats import sem
from sklearn.linear_model import RidgeCV
from sklearn.preprocessing import scale

from benchmarks.clock import timed
from benchmarks.data import crops_of
from orderlearn.core.progress import batched
from orderlearn.encoders.frozen import FrozenEncoder
from orderlearn.evaluation.estimate import estimate
from orderlearn.methods.order.network import OrderNetwork
from orderlearn.training.inputs import Inputs

BATCHES = (4, 16, 32)
MOST_COST = 0.02  # in MAE


def compare(rows: pd.DataFrame, model: Path) -> dict[str, float]:
    # All of them, since on a few hundred the noise in the cost exceeds its limit.
    network, rows = OrderNetwork.load(model), rows[rows["side"] == "test"]
    settings, labels = network.card.preprocessing.encoder, rows["label"].to_numpy()
    crops, ours = crops_of(rows["path"], settings.size), FrozenEncoder(settings)
    processor = transformers.AutoImageProcessor.from_pretrained(settings.encoder)
    stock = transformers.AutoModel.from_pretrained(settings.encoder, dtype="float32").vision_model

    @torch.no_grad()
    def peer(crops: list[bytes], size: int) -> np.ndarray:
        parts = []
        for batch in batched(crops, size):
            pixels = processor([Image.open(BytesIO(crop)) for crop in batch], return_tensors="pt")
            output = stock(**pixels, output_hidden_states=True)
            means = [output.hidden_states[block].mean(1) for block in (6, 8, 10, 12)]
            parts.append(torch.cat([*means, output.pooler_output], 1))
        return torch.cat(parts).numpy()

    ours(crops[:4]), peer(crops[:4], 4)
    best = min(BATCHES, key=lambda size: timed(peer, crops[: max(BATCHES)], size)[0])
    found = {"peer_batch": best, "images": len(crops)}
    found["ours"], our_features = timed(ours, crops)
    found["peer"], features = timed(peer, crops, best)
    judges = {"mae": partial(_estimates, network), "ridge_mae": partial(_left_out, labels)}
    for name, judge in judges.items():
        our_errors, errors = (np.abs(judge(x) - labels) for x in (our_features, features))
        found[f"ours_{name}"], found[f"peer_{name}"] = our_errors.mean(), errors.mean()
        found[f"{name}_cost_standard_error"] = sem(our_errors - errors)
    costs = (found[f"ours_{name}"] - found[f"peer_{name}"] for name in judges)
    return found | {"as_good": bool(max(costs) <= MOST_COST)}


def _estimates(network: OrderNetwork, features: np.ndarray) -> np.ndarray:
    rows = np.arange(len(features))
    outcomes = network.outcomes(Inputs(network.card.preprocessing, features), rows)
    return estimate(network.card, outcomes, np.zeros_like(rows))["estimate"].to_numpy()


def _left_out(labels: np.ndarray, features: np.ndarray) -> np.ndarray:
    """The model above was trained on our features. This one favours neither side."""
    ridge = RidgeCV([features.shape[1]], scoring="neg_mean_absolute_error", store_cv_results=True)
    return ridge.fit(scale(features.astype(float)), labels).cv_results_[:, 0]
