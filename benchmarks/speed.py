"""Time orderlearn beside its peers, and write reports/published/benchmarks.json.

docs/benchmarks.md gives the methods. Nothing else should run on the machine meanwhile.
"""

import json
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks import align, embed, scoring, time_to_model, training
from benchmarks.data import files_of, utk_rows
from orderlearn.reproduce.machine import describe_machine

OUT = Path("reports/published/benchmarks.json")
PEERS = ("coral-pytorch", "keras", "mtcnn", "tensorflow-cpu")


@click.command(help=__doc__)
def main() -> None:
    results = {}

    def record(name: str, found: dict[str, float]) -> None:
        found = {"ratio": found["peer"] / found["ours"], **found}
        results[name] = {k: round(v, 4) if isinstance(v, float) else v for k, v in found.items()}
        click.echo(f"{name}: {results[name]}")

    with TemporaryDirectory() as scratch:
        rows, model = utk_rows(Path(scratch, "utk")), Path(scratch, "model")
        record("align", align.compare(list(files_of("fgnet", Path(scratch, "fgnet"))["path"])))
        record("training", training.compare(rows))
        record("time_to_model", time_to_model.compare(rows, model))
        record("scoring", scoring.compare(model))
        record("embed", embed.compare(rows, model))
    machine = describe_machine()
    machine["versions"] |= {name: version(name) for name in PEERS}
    results = {name: found | {"unit": "seconds"} for name, found in results.items()}
    OUT.write_text(json.dumps(results, indent=1) + "\n")
    OUT.with_name("benchmarks_hardware.json").write_text(json.dumps(machine, indent=1) + "\n")


if __name__ == "__main__":
    main()
