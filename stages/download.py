"""Get a dataset and its split lists, check them, and pack the images."""

from pathlib import Path

import click

from orderlearn.data.datasets.download import download
from orderlearn.data.datasets.settings import Download, Sources
from stages.common import PATH, params, writing


@click.command(help=__doc__)
@click.argument("name")
@click.argument("copies", type=PATH)
@click.argument("out", type=PATH)
def main(name: str, copies: Path, out: Path) -> None:
    entry = Download.parse(params()["download"][name], f"download.{name}")
    sources = Sources.parse(params()["sources"], "sources")
    with writing(out) as folder:
        download(entry, sources, copies, folder)


if __name__ == "__main__":
    main()
