"""Check all params before any work starts."""

from pathlib import Path

import click

from orderlearn.reproduce.plan import Plan
from stages.common import PATH, params, writing


@click.command(help=__doc__)
@click.argument("out", type=PATH)
def main(out: Path) -> None:
    Plan(params())
    # Always the same bytes, so that the stages which wait for this one do not rerun.
    with writing(out) as folder:
        (folder / "ok").write_text("")


if __name__ == "__main__":
    main()
