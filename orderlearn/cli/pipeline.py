"""Commands for the DVC pipeline."""

import os
import signal
import sys
from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--preset", default="demo", show_default=True, help="demo, public or paper.")
def init(folder: Path, preset: str) -> None:
    """Copy the pipeline and the library to DIR."""
    from orderlearn.reproduce.init import init

    init(folder, preset)
    click.echo(f"Now run `orderlearn repro` in {folder}")


@click.command()
@click.option("--preset", default="", help="Switch to this preset first. Your params are kept.")
@click.option("--study", default="", help="Run only these studies, separated by commas.")
@click.option("--no-run", is_flag=True, help="Only write and validate params.yaml.")
def repro(preset: str, study: str, no_run: bool) -> None:
    """Run the pipeline in this folder, redoing only what changed."""
    copy = Path("orderlearn/cli/pipeline.py")
    if Path("dvc.yaml").exists() and copy.exists() and not copy.samefile(__file__):
        # The stages import the project's copy of the library, so that copy must check the params.
        path = os.pathsep.join(filter(None, [str(Path.cwd()), os.environ.get("PYTHONPATH")]))
        words = ["-m", "orderlearn", "repro", f"--preset={preset}", f"--study={study}"]
        words += ["--no-run"] if no_run else []
        os.execve(sys.executable, [sys.executable, *words], os.environ | {"PYTHONPATH": path})
    from orderlearn.reproduce.repro import repro

    # SIGTERM is treated like Ctrl-C. The run then stops its stages, and records the finished ones.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    click.echo(repro(Path(), preset, study.replace(",", " ").split(), run=not no_run))
