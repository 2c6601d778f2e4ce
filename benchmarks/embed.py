"""Embedding, against the same model through stock transformers in fp32."""

import os
from concurrent.futures import ProcessPoolExecutor
from io import BytesIO
from multiprocessing import get_context
from unittest import mock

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
from orderlearn.encoders.hub import pinned
from orderlearn.encoders.settings import DEFAULT_ENCODER, EncoderSettings

BATCHES = (4, 16)
AVX2 = {
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
}


def compare(rows: pd.DataFrame) -> dict[str, float]:
    settings = pinned(EncoderSettings(encoder=DEFAULT_ENCODER, int8=True))
    crops, ours = crops_of(rows["path"], settings.size), FrozenEncoder(settings)
    source = {"pretrained_model_name_or_path": settings.encoder, "revision": settings.revision}
    processor = transformers.AutoImageProcessor.from_pretrained(**source)
    stock = transformers.AutoModel.from_pretrained(**source, dtype="float32").vision_model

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
    labels = rows["label"].to_numpy()
    our_errors, errors = (np.abs(left_out(labels, x) - labels) for x in (our_features, features))
    found |= {"ours_ridge_mae": our_errors.mean(), "peer_ridge_mae": errors.mean()}
    return found | {"ridge_mae_cost_standard_error": sem(our_errors - errors)}


def compare_on_avx2(rows: pd.DataFrame) -> dict[str, float]:
    """The libraries choose their instructions as they load, so this takes a new process."""
    with mock.patch.dict(os.environ, AVX2), ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(compare, rows).result()


def left_out(labels: np.ndarray, features: np.ndarray) -> np.ndarray:
    """Each side gets a ridge of its own, so that neither is favoured."""
    ridge = RidgeCV([features.shape[1]], scoring="neg_mean_absolute_error", store_cv_results=True)
    return ridge.fit(scale(features.astype(float)), labels).cv_results_[:, 0]
