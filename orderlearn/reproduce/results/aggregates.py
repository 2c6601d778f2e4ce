"""All the figures behind the tables. No image is named in them, so they can be published."""

from typing import Self

from orderlearn.core.settings import Settings
from orderlearn.report.record import Point, Record

AGGREGATES = "aggregates.json"


class Change(Settings):
    field: str
    reason: str
    images: int


class DatasetAudit(Settings):
    synthetic: bool
    changes: list[Change]


class SplitAudit(DatasetAudit):
    dataset: str
    folds: int
    sizes: dict[str, float]  # by side
    leaks: dict[str, int]  # by kind
    composition: list[tuple[str, str, str, int, int]]  # source, race, gender, sampled, available
    # With few shots or a shift: the training images of each rank, and those before
    training: list[Point]
    unthinned: list[Point]


class Pair(Settings):
    """MAE(a) − MAE(b) and its interval, if the two runs have the same test images."""

    a: str
    b: str
    cut: bool
    difference: tuple[float, float, float] | None


class Aggregates(Settings):
    runs: dict[str, Record]
    pairs: list[Pair]
    datasets: dict[str, DatasetAudit]
    splits: dict[str, SplitAudit]

    def updated(self, new: Self) -> Self:
        """The new figures, and the old ones that they neither replace nor outdate."""
        runs = self.runs | new.runs
        redone = {(pair.a, pair.b, pair.cut) for pair in new.pairs}
        kept = [
            pair
            for pair in self.pairs
            if (pair.a, pair.b, pair.cut) not in redone
            and all(runs[name] == self.runs[name] for name in (pair.a, pair.b))
        ]
        return type(self)(
            runs=runs,
            pairs=kept + new.pairs,
            datasets=self.datasets | new.datasets,
            splits=self.splits | new.splits,
        )

    def as_json(self) -> str:
        return self.model_dump_json() + "\n"
