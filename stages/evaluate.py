"""Apply the MC rule to the stored comparisons, and score the estimates."""

from pathlib import Path

import click

from orderlearn.core.progress import note
from orderlearn.evaluation.result import evaluate
from orderlearn.evaluation.settings import Run
from stages.common import PATH, params, writing


@click.command(help=__doc__)
@click.argument("name")
@click.argument("trained", type=PATH)
@click.argument("model", type=PATH)
@click.argument("out", type=PATH)
def main(name: str, trained: Path, model: Path, out: Path) -> None:
    settings = Run.parse(params()["evaluate"] | params()["runs"][name], name)
    with writing(out) as folder, writing(model) as model_folder:
        result = evaluate(trained, settings, model_folder)
        result.save(folder)
    note(f"MAE {result.summary['mae']:.3f} on {result.summary['n']:,} test images")


if __name__ == "__main__":
    main()
