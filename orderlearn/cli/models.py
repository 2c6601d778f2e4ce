"""Commands that train and use a model."""

import csv
import io
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import click

import orderlearn
from orderlearn.report.text import csv_text

PATH = click.Path(path_type=Path)
model_argument = click.argument("model", type=click.Path(exists=True, file_okay=False))
labels_argument = click.argument("labels", type=click.Path(exists=True))
model_out = click.option("--out", required=True, type=PATH, help="The new model's folder.")
overwrite_option = click.option(
    "--overwrite", is_flag=True, help="Replace files of the same names in the output folder."
)


@click.command()
@labels_argument
@model_out
@click.option("--faces", is_flag=True, help="Find and align the face in each image.")
@click.option("--order", metavar="A,B,C", help="The names of the grades, lowest first.")
@click.option(
    "--encoder", metavar="NAME", help="Hugging Face name, or timm/NAME. [default: SigLIP 2]"
)
@click.option("--size", metavar="PX", type=int, help="The encoder's input size. [default: 224]")
@click.option("--sample", metavar="N", type=int, help="Use only N images, for a quick model.")
@click.option("--end-to-end", is_flag=True, help="Train the encoder too. Meant for a GPU.")
@click.option(
    "--method",
    help="order, mv, dex, or_cnn, mwr, gol, zero_shot, ordinalclip, l2rclip_i or l2rclip. "
    "[default: order]",
)
@click.option("--chains", metavar="group|K", help="A chain for each group, or K learnt chains.")
@click.option("--scale", help="arithmetic or geometric. [default: from the labels]")
@click.option("--tau", type=float, help="Labels this close are similar. [default: from the labels]")
@click.option(
    "--template", help='For the language-driven methods. [default: "a {} year old person."]'
)
@click.option("--ablation", help="Of l2rclip: no_context, no_rankformer, no_cop or mlp.")
@click.option("--epochs", type=int, help="Passes over the images. [default: 6, more if few]")
@click.option("--lr", type=float, help="The peak learning rate.")
@click.option("--seed", type=int, help="Of the split and the training. [default: 0]")
@overwrite_option
def fit(labels: str, order: str | None, **options: Any) -> None:
    """Train on LABELS: a table with image and label, or a folder of class folders."""
    given = {name: value for name, value in options.items() if value is not None}
    orderlearn.fit(labels, order=next(csv.reader([order])) if order else (), **given)


@click.command()
@model_argument
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(exists=True))
@click.option("--explain", metavar="DIR", type=PATH, help="Draw each image among its references.")
@click.option(
    "--references",
    type=click.Path(exists=True),
    help="The table or folder that the model was fit on, for --explain to show its pictures.",
)
@overwrite_option
def predict(model: str, paths: Sequence[str], **explaining: Any) -> None:
    """Estimate the images in files and folders. Writes CSV, with a 90% interval."""
    _write_csv(orderlearn.load(model).stream(paths, **explaining))


@click.command()
@model_argument
@click.argument("first", type=click.Path(exists=True, dir_okay=False))
@click.argument("second", type=click.Path(exists=True, dir_okay=False))
def compare(model: str, first: str, second: str) -> None:
    """Say whether FIRST ranks higher than, similar to or lower than SECOND."""
    _write_csv([orderlearn.load(model).compare(first, second)])


@click.command()
@model_argument
@labels_argument
@click.option("--out", default="report", show_default=True, type=PATH, help="The report's folder.")
@overwrite_option
def evaluate(model: str, labels: str, out: Path, overwrite: bool) -> None:
    """Score a model on LABELS, and write a report."""
    from orderlearn.api.scoring import describe

    click.echo(describe("Test", orderlearn.load(model).evaluate(labels, out, overwrite)))
    click.echo(f"Report: {out / 'index.html'}")


@click.command()
@model_argument
@labels_argument
@model_out
@overwrite_option
def adapt(model: str, labels: str, out: Path, overwrite: bool) -> None:
    """Give a model new references and intervals from LABELS, without retraining."""
    orderlearn.load(model).adapt(labels, out, overwrite)


def _write_csv(rows: Iterable[Any]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape", line_buffering=True)
    for number, row in enumerate(rows):
        cells = [int(v) if isinstance(v, float) and v.is_integer() else v for v in row]
        sys.stdout.write(csv_text([cells] if number else [row._fields, cells]))
