"""Commands for the DVC pipeline."""

import signal
from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--preset", default="demo", show_default=True, help="demo, public or paper.")
def init(folder: Path, preset: str) -> None:
    """Lay out the pipeline in DIR."""
    from orderlearn.reproduce.init import init

    init(folder, preset)
    click.echo(f"Now run `orderlearn repro` in {folder}")


@click.command()
@click.option("--preset", help="Switch to this preset first. The present params are kept.")
@click.option("--study", default="", help="Run only these studies, separated by commas.")
def repro(preset: str | None, study: str) -> None:
    """Run the pipeline in this folder, redoing only what changed."""
    from orderlearn.reproduce.repro import repro

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # or DVC would run on alone
    click.echo(repro(Path(), preset, study.replace(",", " ").split()))
