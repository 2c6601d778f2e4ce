"""Each stage's time and peak memory on generated features, at a tenth of the size and at full size.

OMP_NUM_THREADS=1 python -m benchmarks.scale
"""

import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import pandas as pd
from PIL import Image
from ruamel.yaml import YAML

from orderlearn.core.settings import read_yaml
from orderlearn.data.datasets.manifest import GENDERS, RACES, About, as_manifest
from orderlearn.data.images.crops import encode_crop
from orderlearn.data.images.pack import CROPS, write_pack
from orderlearn.reproduce.init import init

WIDTH = 3840  # of SigLIP's features
STAGES = {
    "rectify": "data data labels",
    "sample": "a labels split",
    "pretrain": "a data split pretrained",
    "select_references": "a pretrained data split trained",
    "cluster_chains": "a pretrained data split clustered",
    "evaluate": "a trained model result",
}


def generate(folder: Path, count: int) -> None:
    """What `download`, `align` and `embed` would write. A person has four photos."""
    random, people = np.random.default_rng(0), np.arange(count) // 4
    rows = pd.DataFrame({"image": np.arange(count).astype(str), "subject": people.astype(str)})
    rows["label"] = random.integers(15, 81, count)
    rows["race"], rows["gender"] = np.array(RACES)[people % 3], random.choice(GENDERS, count)
    folder.mkdir()
    as_manifest(rows).to_parquet(folder / "manifest.parquet")
    pd.DataFrame().to_parquet(folder / "lists.parquet")
    blank = encode_crop(Image.new("RGB", (16, 16)))  # benchmarks.copies times the search for copies
    crops = rows[["image"]].assign(status="ok", reason="", digest=rows["image"], bytes=blank)
    write_pack(folder / "crops.arrow", CROPS, crops.to_dict("records"))
    texts = {"about.json": About(synthetic=True).model_dump_json(), "features.json": "{}"}
    for name, text in (
        texts | {"alignment.json": "{}", "encoder.json": '{"encoder": "small"}'}
    ).items():
        (folder / name).write_text(text)
    features = np.lib.format.open_memmap(folder / "features.npy", "w+", np.float16, (count, WIDTH))
    noise, direction = random.normal(size=(1009, WIDTH)), random.normal(size=WIDTH) / 100
    for part in np.array_split(np.arange(count), count // 1000):
        features[part] = noise[part % len(noise)] + rows["label"].to_numpy()[part, None] * direction


def one_pass_each(params: dict) -> dict:
    """More epochs, rounds or iterations take longer, but no more memory."""
    data = {"features": "a", "split": "a", "seeds": 1, "epochs": 1}
    return params | {
        "sample": {"a": {"dataset": "a"}},
        "comparators": {"a": data | {"references": {"rounds": 1}}},
        "clusterings": {"a": data | {"init": "a", "chains": 6, "iterations": 1}},
        "runs": {"a": {"study": "a", "model": "a"}},
    }


def measure(project: Path, stage: str) -> tuple[float, int]:
    """CPU seconds, and peak bytes."""
    command = [sys.executable, "-m", f"stages.{stage}", *STAGES[stage].split()]
    _, status, usage = os.wait4(subprocess.Popen(command, cwd=project).pid, 0)
    if status:
        raise click.ClickException(f"{stage} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024


@click.command(help=__doc__)
@click.option("--images", default=250_000, show_default=True)
def main(images: int) -> None:
    for count in (images // 10, images):
        with TemporaryDirectory() as scratch:
            init(project := Path(scratch), "public")
            YAML().dump(one_pass_each(read_yaml(project / "params.yaml")), project / "params.yaml")
            # In a process of its own: a child's peak starts from its parent's.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(generate, project / "data", count).result()
            for stage in STAGES:
                seconds, peak = measure(project, stage)
                click.echo(f"{count:,} images, {stage}: {seconds:.1f} CPU s, {peak / 1e9:.1f} GB")


if __name__ == "__main__":
    main()
