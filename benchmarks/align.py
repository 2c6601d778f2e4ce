"""Aligning FG-NET, against the `mtcnn` package on TensorFlow, which only finds the landmarks."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.clock import timed
from benchmarks.eyes import exactness, our_eyes
from orderlearn.core.progress import batched
from orderlearn.data.faces.align import align
from orderlearn.data.faces.settings import AlignSettings

BATCHES, TRIAL = (1, 8, 16, 32, 64), 64


def compare(photos: list[Path]) -> dict[str, float]:
    def ours(photos: list[Path]) -> list[object]:
        return list(align(((p.read_bytes(), False) for p in photos), AlignSettings(faces=True)))

    # In a process of its own, so that TensorFlow's threads slow nothing else.
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        peer, batch, eyes = pool.submit(_peer, photos).result()
    ours(photos[:TRIAL])
    seconds, _ = timed(ours, photos)
    faces, error = exactness(photos, [our_eyes(photo) for photo in photos])
    peer_faces, peer_error = exactness(photos, eyes)
    return {
        "ours": seconds,
        "peer": peer,
        "as_good": faces >= peer_faces and error <= peer_error,
        "peer_batch": batch,
        "ours_faces": faces,
        "peer_faces": peer_faces,
        "ours_eye_error": error,
        "peer_eye_error": peer_error,
    }


def _peer(photos: list[Path]) -> tuple[float, int, list[np.ndarray | None]]:
    from mtcnn import MTCNN

    detector = MTCNN()

    def detect(photos: list[Path], size: int) -> list[np.ndarray | None]:
        found = []
        for batch in batched(photos, size):
            found += detector.detect_faces(
                [np.asarray(Image.open(p).convert("RGB")) for p in batch]
            )
        return [
            _eyes(max(faces, key=lambda face: face["box"][2])) if faces else None for faces in found
        ]

    detect(photos[:TRIAL], 16)
    best = min(
        BATCHES, key=lambda size: timed(detect, photos[:: len(photos) // TRIAL][:TRIAL], size)[0]
    )
    seconds, eyes = timed(detect, photos, best)
    return seconds, best, eyes


def _eyes(face: dict) -> np.ndarray:
    # It counts whole pixels, whose centres lie half a pixel further on.
    return (
        np.array([complex(*face["keypoints"][f"{side}_eye"]) for side in ("left", "right")])
        + 0.5
        + 0.5j
    )
