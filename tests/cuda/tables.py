"""Tables of drawn pictures."""

import pandas as pd

from orderlearn.data.datasets.drawing import draw_face, draw_scene


def draw_scenes(folder, numbers):
    """Fruits in two groups, with whole labels from 20 to 40."""
    folder.mkdir(exist_ok=True)
    for number in numbers:
        draw_scene(number % 21 / 20, number).save(folder / f"{number}.jpg")
    return save_table([(f"{n}.jpg", 20 + n % 21, f"farm {n % 2}") for n in numbers], folder)


def draw_portraits(folder, numbers):
    """Faces aged 10 to 60."""
    rows = [(f"{n}.jpg", 10 + n % 11 * 5, ("Male", "Female")[n % 2]) for n in numbers]
    for number, (name, age, gender) in zip(numbers, rows, strict=True):
        draw_face(age, gender, "Asian", number, 0).save(folder / name)
    return save_table(rows, folder)


def save_table(rows, folder):
    path = folder / "labels.csv"
    pd.DataFrame(rows, columns=["image", "label", "group"]).to_csv(path, index=False)
    return path
