"""Draw synthetic datasets. Those of faces include wrong labels, copies and bad files."""

import shutil
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from orderlearn.core.progress import progress
from orderlearn.data.datasets.drawing import draw_face, draw_scene
from orderlearn.data.datasets.manifest import GENDERS, RACES
from orderlearn.data.datasets.settings import Drawing

Row = dict[str, Any]


def generate(settings: Drawing, folder: Path) -> pd.DataFrame:
    random = np.random.default_rng(settings.seed)
    if settings.scenes:
        rows = _scenes(settings, folder, random)
    else:
        rows = _people(settings, folder, random)
        rows += _plant_faults(rows, folder)
    table = pd.DataFrame(rows).assign(source="drawn")
    return table.assign(image=[f"drawn/{path.name}" for path in table["path"]])


def _scenes(settings: Drawing, folder: Path, random: np.random.Generator) -> list[Row]:
    rows = []
    for index, score in enumerate(random.uniform(0, 1, settings.scenes).round(3)):
        path = folder / f"scene_{index:04}.jpg"
        draw_scene(score, settings.seed * 10**6 + index).save(path, quality=92)
        rows.append({"path": path, "label": score})
    return rows


def _people(settings: Drawing, folder: Path, random: np.random.Generator) -> list[Row]:
    groups = list(product(GENDERS, RACES))
    rows = []
    for index in progress(range(settings.people), "Drawing"):
        person = settings.seed * 10**6 + index
        gender, race = groups[index % len(groups)]
        youngest, oldest = map(int, settings.ages)
        ages = random.integers(youngest, oldest, settings.photos, endpoint=True)
        for photo, age in enumerate(ages):
            path = folder / f"person_{index:04}_{photo}.jpg"
            face = draw_face(int(age), gender, race, person, photo, old_print=settings.old_print)
            face.save(path, quality=92)
            subject = f"drawn/{person}"
            rows.append(
                {"path": path, "label": age, "subject": subject, "gender": gender, "race": race}
            )
    return rows


def _plant_faults(rows: list[Row], folder: Path) -> list[Row]:
    """Mislabel a few genders, and return rows for copies, a corrupt file and a faceless image."""
    for row in rows[::97]:
        row["gender"] = GENDERS[1 - GENDERS.index(row["gender"])]
    copies = [
        {
            **row,
            "path": Path(shutil.copy(row["path"], folder / f"copy_{index}.jpg")),
            "label": row["label"] + (2 if index % 2 else 12),
        }
        for index, row in enumerate(rows[5::131])
    ]
    corrupt, faceless = folder / "corrupt.jpg", folder / "faceless.jpg"
    corrupt.write_bytes(rows[0]["path"].read_bytes()[:300])
    draw_scene(0.5, 0).save(faceless)
    return [*copies, {**rows[1], "path": corrupt}, {**rows[1], "path": faceless}]
