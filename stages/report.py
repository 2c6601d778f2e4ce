"""Write the page, tables, figures, metrics and predictions of the runs that exist."""

from pathlib import Path

import click

from orderlearn.core.progress import note
from orderlearn.reproduce.build import write_report
from orderlearn.reproduce.plan import Plan
from stages.common import PATH, params, writing


@click.command(help=__doc__)
@click.argument("data", type=PATH)
@click.argument("out", type=PATH)
def main(data: Path, out: Path) -> None:
    with writing(out) as folder:
        write_report(Plan(params()), data, folder)
    note(f"Report: {out / 'index.html'}")


if __name__ == "__main__":
    main()
