"""All the numbers behind the tables. They name no image, so they can be published."""

from typing import Self

from orderlearn.core.settings import Settings
from orderlearn.report.record import Point
from orderlearn.reproduce.results.run_record import RunRecord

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
    sizes: dict[str, float]  # images a fold, by side (train, validation or test)
    leaks: dict[str, int]  # by kind (picture or person)
    composition: list[tuple[str, str, str, int, int]]  # source, race, gender, sampled, available
    # For a split with few shots or a shift: training images by rank, after and before thinning
    training: list[Point]
    unthinned: list[Point]


class Pair(Settings):
    """MAE(a) − MAE(b) and its interval, if the two runs have the same test images."""

    a: str
    b: str
    cut: bool  # whether only the labels in `paper.FGNET_CUT` count
    difference: tuple[float, float, float] | None


class Aggregates(Settings):
    runs: dict[str, RunRecord]
    pairs: list[Pair]
    datasets: dict[str, DatasetAudit]
    splits: dict[str, SplitAudit]

    def pair(self, a: str, b: str, cut: bool = False) -> Pair | None:
        return next((p for p in self.pairs if (p.a, p.b, p.cut) == (a, b, cut)), None)

    def updated(self, new: Self) -> Self:
        """Merge in `new`. An old pair is kept only if neither of its runs has changed."""
        runs = self.runs | new.runs
        kept = [
            pair
            for pair in self.pairs
            if not new.pair(pair.a, pair.b, pair.cut)
            and all(runs[name] == self.runs[name] for name in (pair.a, pair.b))
        ]
        datasets, splits = self.datasets | new.datasets, self.splits | new.splits
        return type(self)(runs=runs, pairs=kept + new.pairs, datasets=datasets, splits=splits)
