"""Run the frozen encoder once, and cache its features."""

import shutil
from pathlib import Path

import click

from orderlearn.encoders.embed import embed
from orderlearn.encoders.settings import Embedding, EncoderSettings
from stages.common import PATH, out_folder, params


@click.command(help=__doc__)
@click.argument("name")
@click.argument("aligned", type=PATH)
@out_folder
def main(name: str, aligned: Path, out: Path) -> None:
    entry = Embedding.parse(params()["embed"][name], f"embed.{name}")
    embed(aligned / "crops.arrow", EncoderSettings(**entry.model_dump(exclude={"dataset"})), out)
    shutil.copy(aligned / "alignment.json", out)


if __name__ == "__main__":
    main()
