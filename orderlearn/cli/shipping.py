"""Commands that make a model fit to be shipped."""

from pathlib import Path
from typing import Any

import click

import orderlearn
from orderlearn.cli.options import PATH, model_options, model_out, overwrite_option, table_options


@click.command()
@model_options
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@table_options
@model_out
@click.option("--student", metavar="timm/NAME", help="The small network. [default: MobileNetV4]")
@click.option("--size", metavar="PX", type=int, help="Its input size. [default: 224; faces, 128]")
@click.option("--epochs", type=int, help="Passes over the images. [default: 12, more if few]")
@click.option("--seed", type=int, help="Seeds the split and the training. [default: 0]")
@overwrite_option
def distil(model: str, encoder: Path | None, **options: Any) -> None:
    """Train a small, fast model to imitate MODEL on images, with or without labels."""
    orderlearn.load(model, encoder).distil(**options)


@click.command()
@model_options
@click.option("--out", metavar="FILE.onnx", required=True, type=PATH, help="The file to write.")
@click.option("--overwrite", is_flag=True, help="Replace the file if it exists.")
def export(model: str, encoder: Path | None, out: Path, overwrite: bool) -> None:
    """Write MODEL as one file that ONNX Runtime runs, from pixels to estimates and intervals."""
    orderlearn.load(model, encoder).export(out, overwrite)
