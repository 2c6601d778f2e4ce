"""Commands that train and use a model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import orderlearn
from orderlearn.cli.options import (
    PATH,
    encoder_options,
    image_options,
    keep_unfamiliar_option,
    labels_argument,
    model_options,
    model_out,
    order_option,
    overwrite_option,
    parse_settings,
    table_options,
)
from orderlearn.cli.output import write_csv
from orderlearn.methods.registry import METHODS


@click.command()
@click.argument("labels", type=click.Path(exists=True), required=False)
@table_options
@model_out
@click.option(
    "--comparisons",
    metavar="PAIRS",
    type=click.Path(exists=True, dir_okay=False),
    help="A table of comparisons to learn from together with LABELS.",
)
@order_option
@click.option("--ranks", metavar="1..10", help="The ranks, for --method zero_shot without LABELS.")
@encoder_options
@click.option("--sample", metavar="N", type=int, help="Use only N images, for a quick model.")
@click.option(
    "--effort", help="high adds an encoder, and takes half as long again. [default: normal]"
)
@click.option("--balanced", is_flag=True, help="Weigh all grades alike, however rare.")
@click.option("--folds", metavar="K", type=int, help="Cross-validate the whole fit, by subject.")
@click.option("--report", metavar="DIR", type=PATH, help="Write a report of the held-out images.")
@click.option("--end-to-end", is_flag=True, help="Train the encoder too. Meant for a GPU.")
@click.option("--method", help=f"{', '.join(METHODS)}, or a package's. [default: order_ridge]")
@click.option("--chains", metavar="group|K", help="A chain for each group, or K learnt chains.")
@click.option("--scale", help="arithmetic, geometric or quantile. [default: from the labels]")
@click.option("--tau", type=float, help="Labels this close are similar. [default: from the labels]")
@click.option(
    "--template", help='For the language-driven methods. [default: "a {} year old person."]'
)
@click.option("--ablation", help="Ablate l2rclip: no_context, no_rankformer, no_cop or mlp.")
@click.option("--epochs", type=int, help="Passes over the images. [default: 6, more if few]")
@click.option("--lr", type=float, help="The peak learning rate.")
@click.option("--seed", type=int, help="Seeds the split and the training. [default: 0]")
@click.option(
    "--set",
    "settings",
    metavar="KEY=VALUE",
    multiple=True,
    callback=parse_settings,
    help="Any other setting of the method, as params.yaml has it.",
)
@overwrite_option
def fit(labels: str | None, settings: dict[str, Any], **options: Any) -> None:
    """Train on LABELS: a table of labels or of comparisons, or a folder of class folders.

    Labels have the columns image and label. Comparisons have first, second and answer.
    """
    if taken := settings.keys() & {"labels", *options}:
        raise click.BadParameter(f"{min(taken)} has an option of its own", param_hint="--set")
    orderlearn.fit(labels, **options | settings)


@click.command()
@model_options
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@image_options
@keep_unfamiliar_option
@click.option("--all-faces", is_flag=True, help="A row for every face, and not only the largest.")
@click.option("--explain", metavar="DIR", type=PATH, help="Draw each image among its references.")
@click.option(
    "--references",
    type=click.Path(exists=True),
    help="The table or folder that the model was fit on, for --explain to show its pictures.",
)
@overwrite_option
def predict(model: str, encoder: Path | None, paths: Sequence[Path], **options: Any) -> None:
    """Estimate the images in files, folders and tables. Writes CSV, with a 90% interval."""
    estimated = False
    for row in write_csv(orderlearn.load(model, encoder).stream(paths, **options)):
        estimated |= row.estimate is not None
    if not estimated:
        raise orderlearn.UserError("No image got an estimate. The column `note` says why.")


@click.command()
@model_options
@click.argument("first", type=click.Path(exists=True, dir_okay=False))
@click.argument("second", type=click.Path(exists=True, dir_okay=False))
@keep_unfamiliar_option
def compare(model: str, encoder: Path | None, **arguments: Any) -> None:
    """Say whether FIRST ranks higher than, similar to or lower than SECOND."""
    list(write_csv([orderlearn.load(model, encoder).compare(**arguments)]))


@click.command()
@model_options
@labels_argument
@table_options
@click.option("--out", default="report", show_default=True, type=PATH, help="The report's folder.")
@overwrite_option
def evaluate(model: str, encoder: Path | None, out: Path, **options: Any) -> None:
    """Score a model on LABELS or on comparisons, and write a report."""
    from orderlearn.api.scoring import describe

    scores = orderlearn.load(model, encoder).evaluate(out=out, **options)
    click.echo(describe("Test", scores))
    click.echo(f"Report: {out / 'index.html'}")


@click.command()
@model_options
@labels_argument
@table_options
@order_option
@model_out
@overwrite_option
def adapt(model: str, encoder: Path | None, **options: Any) -> None:
    """Give a model new references or a scale, and intervals, from LABELS, without retraining."""
    orderlearn.load(model, encoder).adapt(**options)
