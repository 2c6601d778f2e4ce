"""Time orderlearn beside its peers, and update reports/published/benchmarks.json.

docs/benchmarks.md gives the methods. Nothing else should run on the machine meanwhile.
"""

import json
import os
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import click

import orderlearn
from benchmarks import busy_core, embed, int8_costs, scoring, shipping, time_to_model, training
from benchmarks.data import files_of, utk_rows
from orderlearn.reproduce.machine import describe_machine

OUT = Path("reports/published/benchmarks.json")


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--images", default=2500, show_default=True, help="How many to embed and to fit on.")
@click.option(
    "--work", type=click.Path(path_type=Path), help="Keep the models here, for a next run."
)
def main(names: tuple[str, ...], images: int, work: Path | None) -> None:
    with TemporaryDirectory() as temporary:
        scratch = work or Path(temporary)
        os.environ["ORDERLEARN_CACHE"] = str(scratch)  # An earlier run's features must not count.
        rows = utk_rows(Path(temporary, "utk"))
        train, test = (rows[rows["side"] == side] for side in ("train", "test"))

        @cache
        def models() -> dict[str, Path]:
            found = {name: scratch / name for name in ("default", "distilled")}
            table = Path(temporary, "sample.csv")
            train[:images][["path", "label"]].to_csv(table, header=["image", "label"], index=False)
            if not found["default"].exists():
                orderlearn.fit(table, found["default"])
            if not found["distilled"].exists():
                orderlearn.load(found["default"]).distil(table, found["distilled"], size=128)
            return found

        def align() -> dict[str, float]:
            files = files_of("fgnet", Path(temporary, "fgnet"))["path"]
            return import_module("benchmarks.align").compare(list(files))  # It needs TensorFlow.

        parts = {
            "align": align,
            "training": lambda: training.compare(rows),
            "time_to_model": lambda: time_to_model.compare(rows, scratch / "timed"),
            "scoring": lambda: scoring.compare(models()["default"]),
            "embed": lambda: embed.compare(test[:images]),
            "embed_avx2": lambda: embed.compare_on_avx2(test[:images]),
            "int8_costs": lambda: int8_costs.compare(Path(temporary), images),
            "busy_core": lambda: busy_core.compare(test),
            "predict_distilled": lambda: shipping.predict_distilled(
                test[:1000], models()["distilled"]
            ),
            "cold_predict": lambda: shipping.cold_predict(test, models()),
            "export_gaps": lambda: shipping.export_gaps(test, models()),
        }
        if unknown := set(names) - set(parts):
            raise click.BadParameter(f"{min(unknown)} is none of {', '.join(parts)}")
        for name in names or parts:
            record(name, parts[name]())


def record(name: str, found: dict[str, float]) -> None:
    """Replace one entry of the results, and its machine."""
    if "peer" in found:
        found = {"ratio": found["peer"] / found["ours"], **found, "unit": "seconds"}
    rounded = {key: round(float(v), 4) if isinstance(v, float) else v for key, v in found.items()}
    click.echo(f"{name}: {rounded}")
    machines = OUT.with_name("benchmarks_hardware.json")
    for path, entry in {OUT: rounded, machines: describe_machine()}.items():
        path.write_text(json.dumps(json.loads(path.read_text()) | {name: entry}, indent=1) + "\n")


if __name__ == "__main__":
    main()
