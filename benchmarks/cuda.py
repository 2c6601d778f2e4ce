"""Embedding, training, `fit` and `predict` on a GPU: `python -m benchmarks.cuda`.

The encoder has SigLIP 2 base's architecture and random weights, so nothing is downloaded. The
times are those of the real model, and the estimates mean nothing.
"""

import json
import os
from collections.abc import Callable
from functools import partial
from io import BytesIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
import pandas as pd
import torch
import transformers
from joblib import Parallel, delayed
from PIL import Image
from torch import Tensor
from torch.utils.data import DataLoader

import orderlearn
from benchmarks.clock import timed
from orderlearn.core.progress import batched
from orderlearn.data.datasets.drawing import draw_face
from orderlearn.data.faces.align import align
from orderlearn.data.faces.settings import AlignSettings
from orderlearn.encoders.frozen import FrozenEncoder
from orderlearn.encoders.pixels import to_pixels
from orderlearn.encoders.settings import EncoderSettings

SIZE, BATCH = 224, 256
PHOTO = (640, 640)
WORKERS = 8  # of the peer's DataLoader


@click.command(help=__doc__)
@click.option("--images", default=2048, show_default=True, help="How many photos to draw.")
def main(images: int) -> None:
    if not torch.cuda.is_available():
        raise click.ClickException("This benchmark needs a CUDA GPU.")
    versions = {"torch": torch.__version__, "transformers": transformers.__version__}
    show("machine", {"gpu": torch.cuda.get_device_name(), "cores": os.cpu_count(), **versions})
    with TemporaryDirectory() as scratch:
        encoder, photos = random_siglip(Path(scratch, "siglip")), draw(Path(scratch), images)
        show("reading, images/s", reading(photos))
        show("embedding, images/s", embedding(encoder, crops_of(photos)))
        show("commands, s", commands(encoder, photos, Path(scratch)))


def reading(photos: pd.DataFrame) -> dict[str, float]:
    """From image files to crops."""
    few = photos.head(64)
    return {
        "whole pictures": rate(partial(crops_of, photos.head(512)), len(photos.head(512))),
        "faces": rate(partial(crops_of, few, faces=True), len(few)),
    }


def embedding(encoder: str, crops: list[bytes]) -> dict[str, float]:
    """From JPEG crops to features in main memory, and the two halves of that work alone."""
    ours = FrozenEncoder(EncoderSettings(encoder=encoder, size=SIZE))
    processor = transformers.AutoImageProcessor.from_pretrained(encoder)
    stock = transformers.AutoModel.from_pretrained(encoder, dtype="float32").vision_model.cuda()

    def prepare(batch: list[bytes]) -> Tensor:
        pictures = [Image.open(BytesIO(crop)) for crop in batch]
        return processor(pictures, return_tensors="pt")["pixel_values"]

    @torch.no_grad()
    def peer(loader: DataLoader) -> None:
        for pixels in loader:
            output = stock(pixels.to("cuda", stock.dtype), output_hidden_states=True)
            means = [output.hidden_states[block].mean(1) for block in (6, 8, 10, 12)]
            torch.cat([*means, output.pooler_output], 1).cpu()

    @torch.no_grad()
    def network_alone() -> None:
        with torch.autocast("cuda", torch.bfloat16):
            for _ in range(8):
                ours.encoder(on_gpu)

    few, on_gpu = crops[: 2 * BATCH], to_pixels(crops[:BATCH], SIZE).cuda()
    found = {
        "ours": rate(partial(ours, crops), len(crops)),
        "our decoding alone": rate(
            lambda: [to_pixels(batch, SIZE) for batch in batched(few, BATCH)], len(few)
        ),
        "our network alone": rate(network_alone, 8 * len(on_gpu)),
        "stock, fp32": rate(partial(peer, DataLoader(few, BATCH, collate_fn=prepare)), len(few)),
    }
    stock.bfloat16()
    workers = {"num_workers": WORKERS, "persistent_workers": True, "pin_memory": True}
    loader = DataLoader(crops, BATCH // 2, collate_fn=prepare, **workers)
    return found | {"stock, bf16 with workers": rate(partial(peer, loader), len(crops))}


def commands(encoder: str, photos: pd.DataFrame, scratch: Path) -> dict[str, float]:
    """Each call runs once, in a process that has already imported its libraries."""
    found = {}
    os.environ["ORDERLEARN_CACHE"] = "off"

    def fit(name: str, rows: pd.DataFrame, **options: object) -> orderlearn.Model:
        rows.to_csv(scratch / "labels.csv", index=False)
        call = partial(orderlearn.fit, scratch / "labels.csv", encoder=encoder, **options)
        found[f"{name}, {len(rows)} images"], model = timed(call)
        return model

    unseen, quarter = photos.tail(len(photos) // 4), photos.head(len(photos) // 4)
    fit("fit", photos)
    fit("fit with faces", photos.head(len(photos) // 16), faces=True)
    fit("fit end to end, 3 epochs", quarter, end_to_end=True, epochs=3)
    model = fit("fit again", quarter)
    found[f"predict, {len(unseen)} images"], _ = timed(model.predict, list(unseen["image"]))
    return found


def random_siglip(folder: Path) -> str:
    """transformers' defaults are the base model's sizes, apart from SigLIP 2's vocabulary."""
    config = transformers.SiglipConfig(text_config={"vocab_size": 256_000})
    with torch.device("cuda"):
        transformers.AutoModel.from_config(config).save_pretrained(folder)
    transformers.SiglipImageProcessor().save_pretrained(folder)
    return str(folder)


def draw(folder: Path, count: int) -> pd.DataFrame:
    def one(number: int) -> tuple[Path, int]:
        path, age = folder / f"{number}.jpg", 15 + number % 46
        face = draw_face(age, ("Male", "Female")[number // 46 % 2], "Asian", number, 0)
        face.resize(PHOTO).save(path, quality=90)
        return path, age

    rows = Parallel(-1)(delayed(one)(number) for number in range(count))
    return pd.DataFrame(rows, columns=["image", "label"])


def crops_of(photos: pd.DataFrame, faces: bool = False) -> list[bytes]:
    files = ((path.read_bytes(), False) for path in photos["image"])
    return [crop.bytes for crop in align(files, AlignSettings(faces=faces, size=SIZE))]


def rate(work: Callable[[], object], images: int) -> float:
    """Images a second: the median of three runs, which leaves out a slow first one."""

    def finished() -> None:
        work()
        torch.cuda.synchronize()

    return images / median(timed(finished)[0] for _ in range(3))


def show(title: str, figures: dict) -> None:
    rounded = {k: round(v, 1) if isinstance(v, float) else v for k, v in figures.items()}
    click.echo(json.dumps({title: rounded}))


if __name__ == "__main__":
    main()
