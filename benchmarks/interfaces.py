"""Time the command line and the Python API on drawn faces.

python -m benchmarks.interfaces [commands|cache]
"""

import os
import subprocess
import sys
from contextlib import chdir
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
CACHED = 2500
COMMANDS = [
    "--help",
    "fit labels.csv --out model --faces --overwrite",
    "predict model large/0.jpg",
    "predict model large",
    "compare model small/0.jpg small/1.jpg",
    "evaluate model others.csv --overwrite",
    "adapt model others.csv --out adapted --overwrite",
]


def draw(labelled: int, large: int) -> None:
    Path("small").mkdir(), Path("large").mkdir()
    # Grain, so that the files are as slow to decode as a camera's.
    scene = Image.fromarray(np.random.default_rng(0).integers(110, 140, (3000, 4000, 3), np.uint8))
    lines = ["image,label"]
    for number in range(2 * labelled if large else labelled):
        age = 5 + number * 7 % 60
        face = draw_face(age, ("Male", "Female")[number % 2], "Asian", number, 0)
        face.save(f"small/{number}.jpg")
        lines.append(f"small/{number}.jpg,{age}")
        if number < large:
            scene.paste(face.resize((1500, 1500)), (1200, 700))
            scene.save(f"large/{number}.jpg", quality=92)
    Path("labels.csv").write_text("\n".join(lines[: labelled + 1]))
    Path("others.csv").write_text("\n".join([lines[0], *lines[labelled + 1 :]]))


def run(words: str) -> None:
    command = [sys.executable, "-m", "orderlearn", *words.split()]
    subprocess.run(command, check=True, capture_output=True)


def time_commands() -> None:
    os.environ["ORDERLEARN_CACHE"] = "off"  # Otherwise the repeats would time the cache.
    draw(LABELLED, LARGE)
    for words in COMMANDS:
        seconds = median(timed(run, words)[0] for _ in range(REPEATS))
        click.echo(f"orderlearn {words}: {seconds:.1f} s")
    model = orderlearn.load("model")
    model.predict("small/0.jpg")
    for path in ("large/0.jpg", "large", "small"):
        seconds, found = timed(model.predict, path)
        faces = (found["status"] == "ok").sum()
        click.echo(f"model.predict({path!r}): {seconds:.2f} s, {faces} of {len(found)} faces")


def time_cache() -> None:
    os.environ["ORDERLEARN_CACHE"] = str(Path.cwd())
    draw(CACHED, 0)
    # With a fast encoder the cache has least to save, so this is the harder test.
    command = f"{COMMANDS[1]} --encoder facebook/dinov2-small --size 112"
    first, second = (timed(run, f"{command} --tau {tau}")[0] for tau in (0.1, 0.15))
    click.echo(f"First fit on {CACHED:,} images: {first:.1f} s")
    click.echo(f"Second fit: {second:.1f} s, which is {second / first:.1%} of the first")


PARTS = {"commands": time_commands, "cache": time_cache}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
def main(parts: tuple[str, ...]) -> None:
    # The commands run in another folder, and must still import this copy of the library.
    os.environ["PYTHONPATH"] = str(Path(orderlearn.__file__).parents[1])
    for part in parts or PARTS:
        with TemporaryDirectory() as scratch, chdir(scratch):
            PARTS[part]()


if __name__ == "__main__":
    main()
