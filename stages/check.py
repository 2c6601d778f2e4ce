"""Validate params.yaml before any work starts, and write a hash of each stage's code."""

from pathlib import Path

import click

from orderlearn.reproduce.code_hash import code_hash
from orderlearn.reproduce.plan import Plan
from stages.common import PATH, params, writing


@click.command(help=__doc__)
@click.argument("out", type=PATH)
def main(out: Path) -> None:
    plan = Plan(params())
    hashes = {path.stem: code_hash(path.stem) for path in Path(__file__).parent.glob("[a-z]*.py")}
    # An entry depends on its own method alone, and the report on all the methods that it shows.
    for stage, section in (("baseline", "baselines"), ("prompt", "prompts")):
        for name, entry in plan.trained[section].items():
            hashes[f"{stage}@{name}"] = code_hash(stage, entry)
    hashes["methods"] = code_hash("report", *plan.models.values())
    with writing(out) as folder:
        for name, value in hashes.items():
            (folder / name).write_text(value)


if __name__ == "__main__":
    main()
