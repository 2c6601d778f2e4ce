"""Run the frozen encoder once, and cache its features."""

from pathlib import Path

import click

from orderlearn.encoders.embed import embed
from orderlearn.encoders.settings import Embedding, EncoderSettings
from stages.common import PATH, params, resuming


@click.command(help=__doc__)
@click.argument("name")
@click.argument("aligned", type=PATH)
@click.argument("out", type=PATH)
def main(name: str, aligned: Path, out: Path) -> None:
    entry = Embedding.parse(params()["embed"][name], f"embed.{name}")
    settings = EncoderSettings(**entry.model_dump(exclude={"dataset"}))
    with resuming("embed", settings, [aligned], out, spread=not settings.trained) as work:
        embed(aligned, settings, work)


if __name__ == "__main__":
    main()
