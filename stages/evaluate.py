"""Apply the MC rule to the stored comparisons, and score the estimates."""

from pathlib import Path

import click

from orderlearn.core.progress import note
from orderlearn.evaluation.result import evaluate
from orderlearn.evaluation.settings import Run
from stages.common import PATH, out_folder, params


@click.command(help=__doc__)
@click.argument("name")
@click.argument("trained", type=PATH)
@click.argument("model", type=PATH)
@out_folder
def main(name: str, trained: Path, model: Path, out: Path) -> None:
    settings = Run.parse(params()["evaluate"] | params()["runs"][name], name)
    result = evaluate(trained, settings, model)
    result.save(out)
    note(f"MAE {result.summary['mae']:.3f} on {result.summary['n']:,} test images")


if __name__ == "__main__":
    main()
