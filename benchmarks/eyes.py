"""Detected eyes against FG-NET's annotated eye centres."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from orderlearn.data.faces.align import PREVIEW_SIDE
from orderlearn.data.faces.detect import detect
from orderlearn.data.images.decode import Photo

MISPLACED = 0.25  # of the eye distance


def our_eyes(photo: Path) -> np.ndarray | None:
    faces = detect(Photo(photo.read_bytes(), PREVIEW_SIDE))
    return faces[0].points[:2] if faces else None


def exactness(photos: Sequence[Path], found: Sequence[np.ndarray | None]) -> tuple[int, float]:
    """How many faces were found in their place, and the median error in eye distances."""
    points = {path.stem.lower(): path for path in photos[0].parents[1].rglob("*.pts")}
    errors = []
    for photo, eyes in zip(photos, found, strict=True):
        if eyes is not None:
            rows = points[photo.stem.lower()].read_text().split("{")[1].strip().splitlines()
            true = np.array([complex(*map(float, rows[row].split())) for row in (31, 36)])
            errors.append(abs(eyes - true).mean() / abs(true[0] - true[1]))
    return int(sum(error <= MISPLACED for error in errors)), float(np.median(errors))
