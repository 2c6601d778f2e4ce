"""Write the page, tables, figures, metrics and predictions of the runs that exist."""

from pathlib import Path

import click

from orderlearn.core.progress import note
from orderlearn.pipeline.plan import Plan
from orderlearn.report.build import write_report
from stages.common import PATH, out_folder, params


@click.command(help=__doc__)
@click.argument("data", type=PATH)
@out_folder
def main(data: Path, out: Path) -> None:
    write_report(Plan(params()), data, out)
    note(f"Report: {out / 'index.html'}")


if __name__ == "__main__":
    main()
