"""Time the command line and the Python API with the default encoder, on drawn faces.

python -m benchmarks.interfaces
"""

import subprocess
import sys
from contextlib import chdir
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
import numpy as np
from PIL import Image

import orderlearn
from benchmarks.clock import timed
from orderlearn.data.datasets.drawing import draw_face

LABELLED, LARGE, REPEATS = 200, 40, 3
COMMANDS = [
    "--help",
    "fit labels.csv --out model --faces --overwrite",
    "predict model large/0.jpg",
    "predict model large",
    "compare model small/0.jpg small/1.jpg",
    "evaluate model labels.csv --overwrite",
    "adapt model labels.csv --out adapted --overwrite",
]


def draw() -> None:
    Path("small").mkdir(), Path("large").mkdir()
    # Grain, so that the files are as slow to decode as a camera's.
    scene = Image.fromarray(np.random.default_rng(0).integers(110, 140, (3000, 4000, 3), np.uint8))
    lines = ["image,label"]
    for number in range(LABELLED):
        age = 5 + number * 7 % 60
        face = draw_face(age, ("Male", "Female")[number % 2], "Asian", number, 0)
        face.save(f"small/{number}.jpg")
        lines.append(f"small/{number}.jpg,{age}")
        if number < LARGE:
            scene.paste(face.resize((1500, 1500)), (1200, 700))
            scene.save(f"large/{number}.jpg", quality=92)
    Path("labels.csv").write_text("\n".join(lines))


@click.command(help=__doc__)
def main() -> None:
    run = partial(subprocess.run, check=True, capture_output=True)
    with TemporaryDirectory() as scratch, chdir(scratch):
        draw()
        for words in COMMANDS:
            command = [sys.executable, "-m", "orderlearn", *words.split()]
            seconds = median(timed(run, command)[0] for _ in range(REPEATS))
            click.echo(f"orderlearn {words}: {seconds:.1f} s")
        model = orderlearn.load("model")
        model.predict("small/0.jpg")
        for path in ("large/0.jpg", "large", "small"):
            seconds, found = timed(model.predict, path)
            faces = (found["status"] == "ok").sum()
            click.echo(f"model.predict({path!r}): {seconds:.2f} s, {faces} of {len(found)} faces")


if __name__ == "__main__":
    main()
