"""The detector against FG-NET's annotated eye centres."""

import os
import time
import zipfile
from pathlib import Path

import numpy as np
import pytest

from orderlearn.faces.align import PREVIEW_SIDE
from orderlearn.faces.detect import detect
from orderlearn.images.decode import Photo

pytestmark = pytest.mark.real_data


def annotated_eyes(points: bytes):
    rows = points.decode().split("{")[1].strip().splitlines()
    return np.array([complex(*map(float, rows[row].split())) for row in (31, 36)])


def test_faces_are_found_with_their_eyes_in_place(capsys):
    with zipfile.ZipFile(Path(os.environ["ORDERLEARN_MIRROR"]) / "FGNET.zip") as archive:
        files = {Path(name).name.lower(): archive.read(name) for name in archive.namelist()}
    photos = [name for name in files if name.endswith(".jpg")]
    errors, start = [], time.process_time()
    for name in photos:
        if faces := detect(Photo(files[name], PREVIEW_SIDE)):
            eyes = annotated_eyes(files[name.replace(".jpg", ".pts")])
            errors.append(abs(faces[0].points[:2] - eyes).mean() / abs(eyes[0] - eyes[1]))
    misplaced = sum(error > 0.25 for error in errors)
    with capsys.disabled():
        print(
            f"\nFG-NET: {len(errors):,} of {len(photos):,} faces found, median eye error "
            f"{np.median(errors):.4f} of the eye distance, {misplaced} above 0.25, "
            f"{len(photos) / (time.process_time() - start):.0f} photos per CPU second"
        )
    assert len(photos) == 1002
    assert len(errors) - misplaced >= 997
    assert np.median(errors) <= 0.03
