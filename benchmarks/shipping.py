"""A distilled model beside ResNet-18, the start of `predict`, and the exports beside `predict`."""

import subprocess
import sys
from functools import partial
from io import BytesIO
from pathlib import Path
from statistics import median

import numpy as np
import onnxruntime
import pandas as pd
from PIL import Image

import orderlearn
from benchmarks.clock import timed
from benchmarks.time_to_model import predict_resnet, resnet

REPEATS, CHECKED = 3, 64


def predict_distilled(rows: pd.DataFrame, distilled: Path) -> dict[str, float]:
    """From files to estimates. The peer is untrained, since its weights do not change its time."""
    model, peer = orderlearn.load(distilled), resnet().eval()
    works = {
        "ours": lambda rows: model.predict(rows["path"]),
        "peer": partial(predict_resnet, peer),
    }
    for work in works.values():
        work(rows[:64])
    found = {
        name: median(timed(work, rows)[0] for _ in range(REPEATS)) for name, work in works.items()
    }
    return found | {"images": len(rows)}


def cold_predict(rows: pd.DataFrame, models: dict[str, Path]) -> dict[str, float]:
    """The whole command on one photo. Its first run fills the caches, and does not count."""
    run, found = partial(subprocess.run, check=True, capture_output=True), {}
    for name, model in models.items():
        command = [sys.executable, "-m", "orderlearn", "predict", model, rows["path"].iloc[0]]
        found[name] = median([timed(run, command)[0] for _ in range(1 + REPEATS)][1:])
    return found


def export_gaps(rows: pd.DataFrame, models: dict[str, Path]) -> dict[str, float]:
    """The mean and the largest gap between the scores, as shares of the labels' range."""
    found, paths = {"images": len(rows[:CHECKED])}, rows["path"][:CHECKED]
    for name, folder in models.items():
        (model := orderlearn.load(folder)).export(
            file := folder.with_suffix(".onnx"), overwrite=True
        )
        session = onnxruntime.InferenceSession(file)
        about = session.get_modelmeta().custom_metadata_map
        pixels = np.stack(
            [_read(path, int(about["size"]), int(about["jpeg_quality"])) for path in paths]
        )
        scores = np.concatenate(
            [session.run(["score"], {"pixels": one[None]})[0] for one in pixels]
        )
        gaps = np.abs(scores - model.predict(paths, keep_unfamiliar=True)["score"]) / np.ptp(
            model.card.ranks
        )
        found |= {f"{name}_mean": gaps.mean(), f"{name}_largest": gaps.max()}
    return found


def _read(path: Path, size: int, quality: int) -> np.ndarray:
    image, stream = Image.open(path).convert("RGB").resize((size, size)), BytesIO()
    image.save(stream, "JPEG", quality=quality, subsampling=0)
    return np.asarray(Image.open(stream))
