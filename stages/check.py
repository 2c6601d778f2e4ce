"""Check all params before any work starts."""

from pathlib import Path

import click

from orderlearn.pipeline.plan import Plan
from stages.common import out_folder, params


@click.command(help=__doc__)
@out_folder
def main(out: Path) -> None:
    Plan(params())
    # Always the same bytes, so that the stages which wait for this one do not rerun.
    (out / "ok").write_text("")


if __name__ == "__main__":
    main()
