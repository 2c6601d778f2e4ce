"""`fit`'s default on images other than faces, beside its control and the published figures."""

from dataclasses import replace

from orderlearn.render.table import Cell, Number, Table
from orderlearn.report.scores import INTERVALS, mae
from orderlearn.reproduce.results.lookup import Lookup, Ours, Row, published
from orderlearn.reproduce.results.run_record import RunRecord

# Each dataset's name, and the accuracy and Pearson's r that have been published for it.
DATASETS = {
    "coffee": ("Coffee leaves", 86.51, None),
    "elpv": ("Solar cells", 83.5, None),
    "websites": ("Web pages", None, 0.78),
}
RUNS = {"_ridge": "Kernel ridge", "": "The default of fit", "_best": "With --effort high"}
SOURCES = (
    "Published: Esgario et al. 2020 for the leaves and Delitzas et al. 2023 for the web pages, on "
    "the same splits; for the cells, Computational Intelligence and Neuroscience 2023, article "
    "2663150, on a split of its own."
)


def domains(runs: Lookup) -> Table:
    def cell(run: str, name: str, digits: int, factor: int = 1) -> Ours:
        def read(record: RunRecord) -> Cell:
            return (
                Number(factor * record.summary[name], digits) if record.summary.get(name) else None
            )

        return Ours(run, read)

    rows: list[Row] = []
    for dataset, (name, accuracy, pearson) in DATASETS.items():
        planned = {
            method: dataset + end for end, method in RUNS.items() if dataset + end in runs.plan.runs
        }
        for method, run in planned.items():
            agreement = cell(run, "accuracy", 1, 100), cell(run, "qwk", 3), cell(run, "pearson", 3)
            trust = cell(run, "calibration_error", 3), cell(run, "coverage", 1)
            rows.append([name, method, Ours(run, _error), *agreement, *trust])
        if any(run in runs.found.runs for run in planned.values()):
            rows.append(
                [
                    name,
                    "Published",
                    None,
                    *published(accuracy, None, pearson, digits=(1, 2, 2)),
                    None,
                    None,
                ]
            )
    columns = [
        "Images",
        "Method",
        "MAE",
        "Accuracy (%)",
        "QWK",
        "Pearson's r",
        "Calibration error",
        "Coverage (%)",
    ]
    return runs.table(
        "domains", "Leaves, solar cells and web pages.", columns, rows, SOURCES, INTERVALS
    )


def _error(record: RunRecord) -> Cell:
    return replace(mae(record), digits=3)
