"""Commands that put images in order without any label."""

from pathlib import Path
from typing import Any

import click

import orderlearn
from orderlearn.cli.options import (
    PATH,
    encoder_options,
    image_options,
    keep_unfamiliar_option,
    overwrite_option,
    stacked,
)
from orderlearn.cli.output import write_csv

sentence_options = stacked(
    click.option("--low", metavar="TEXT", help='What the lowest show, as in "a healthy leaf".'),
    click.option("--high", metavar="TEXT", help="What the highest show."),
)


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option("--model", type=click.Path(exists=True, file_okay=False), help="A model's folder.")
@sentence_options
@click.option("--sheet", metavar="FILE.html", type=PATH, help="Show the order as a contact sheet.")
@encoder_options
@image_options
@keep_unfamiliar_option
@overwrite_option
def sort(**options: Any) -> None:
    """Put images in order, by --model or from --low to --high. Writes CSV, lowest first."""
    order = orderlearn.sort(**options)
    rows = order.astype(object).where(order.notna(), None)
    list(write_csv(rows.itertuples(index=False)))
    if order["score"].isna().all():
        raise orderlearn.UserError("No image got a score. The column `status` says why.")


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", metavar="PAIRS.csv", required=True, type=PATH, help="The table to add to.")
@click.option("--ask", metavar="TEXT", help='The question, such as "Which leaf is sicker?"')
@sentence_options
@encoder_options
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: any free one]")
@click.option("--browser/--no-browser", default=True, help="Whether to open the page.")
def judge(**options: Any) -> None:
    """Compare the images of FOLDER on a local page, which asks for the most useful pairs."""
    orderlearn.judge(**options)
