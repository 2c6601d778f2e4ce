"""Arguments and options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from ruamel.yaml import YAML, YAMLError

import orderlearn

Decorator = Callable[[Any], Any]

# The library reports a path that cannot be read, and continues with the others.
PATH = click.Path(path_type=Path, readable=False)


def stacked(*decorators: Decorator) -> Decorator:
    def apply(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def parse_settings(_context: click.Context, _option: click.Parameter, pairs: list[str]) -> Any:
    try:
        return {
            key: YAML(typ="safe").load(value) for key, value in (p.split("=", 1) for p in pairs)
        }
    except (ValueError, YAMLError):
        raise click.BadParameter("should be KEY=VALUE, such as hidden=[64,32]") from None


def _column(role: str, more: str = "") -> Decorator:
    return click.option(f"--{role}-column", metavar="NAME", help=f"The {role}'s column{more}.")


def _use_device(_context: click.Context, _option: click.Parameter, name: str | None) -> None:
    if name:
        orderlearn.use_device(name)


device_option = click.option(
    "--device",
    metavar="NAME",
    callback=_use_device,
    expose_value=False,
    help="cpu, mps, cuda or cuda:N. [default: the fastest]",
)
model_options = stacked(
    device_option,
    click.argument("model", type=click.Path(exists=True, file_okay=False)),
    click.option(
        "--encoder", metavar="DIR", type=PATH, help="Where the model's encoder has moved to."
    ),
)
image_options = stacked(
    _column("image"),
    click.option("--images", metavar="DIR", type=PATH, help="The folder of a table's images."),
)
encoder_options = stacked(
    device_option,
    click.option("--faces", is_flag=True, help="Find and align the face in each image."),
    click.option(
        "--encoder", metavar="NAME", help="Hugging Face name, or timm/NAME. [default: SigLIP 2]"
    ),
    click.option("--size", metavar="PX", type=int, help="The encoder's input size. [default: 224]"),
)
order_option = click.option("--order", metavar="A,B,C", help="The grades' names, lowest first.")
labels_argument = click.argument("labels", type=click.Path(exists=True))
table_options = stacked(
    image_options,
    _column("label"),
    _column("subject", ", or none"),
    _column("split", ", or none"),
    click.option(
        "--keep-outliers", is_flag=True, help='Accept labels that look like codes for "missing".'
    ),
)
model_out = click.option("--out", required=True, type=PATH, help="The new model's folder.")
overwrite_option = click.option(
    "--overwrite", is_flag=True, help="Replace files of the same names in the output folder."
)
keep_unfamiliar_option = click.option(
    "--keep-unfamiliar", is_flag=True, help="Also estimate images unlike those the model has seen."
)
