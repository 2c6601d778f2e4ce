"""The record of a pipeline run: a `Record`, plus what only the papers' tables need."""

from typing import Any

import pandas as pd

from orderlearn.core.settings import Settings
from orderlearn.evaluation.result import Result
from orderlearn.evaluation.summary import label_bands
from orderlearn.order import metrics
from orderlearn.order.ranks import look_like_ages
from orderlearn.report.record import Point, Record
from orderlearn.report.wording import range_name
from orderlearn.reproduce.results import paper


class Origin(Settings):
    """The data and settings that a run came from."""

    study: str
    split: str
    data: str  # a description for readers
    sources: tuple[str, ...]
    listed: bool  # whether the split is a published one, with no images added
    parent_sources: tuple[str, ...]  # of the comparator, if that was trained on other data
    settings: dict[str, Any]

    @property
    def labels(self) -> list[float] | None:
        """The range of labels that the run is scored on, if it is limited to one."""
        return self.settings["run"]["labels"]


class RunRecord(Record):
    origin: Origin
    mae_curve: list[Point]  # by band of labels
    cut: dict[str, float] | None  # MAE and CS in `paper.FGNET_CUT`, for the runs of Table 6
    leaked: int  # the number of test images whose picture or person was trained on
    unleaked_mae: float | None
    per_class: dict[int, dict[str, float]]  # MAE and CS by the number of references per class
    cross_chain: dict[str, dict[str, float]]  # MAE by the references' chain, then the true chain
    cross_bias: dict[str, dict[str, float]]  # by the images' chain
    shares: dict[str, dict[str, float | None]]  # in the first chain, by group and band of labels


def run_record(result: Result, origin: Origin, in_table_6: bool) -> RunRecord:
    test, labels, tolerance = result.test, result.test["label"], result.summary["tolerance"]
    cut, known = fgnet_cut(test), test[test["true_chain"] != ""]
    # Single ages would make a noisy curve, since some have only one image.
    bands = labels // 5 if look_like_ages(labels.to_numpy()) else label_bands(labels)

    def scores(rows: pd.DataFrame, column: str = "estimate") -> dict[str, float]:
        arrays = rows["label"].to_numpy(), rows[column].to_numpy()
        return {"mae": metrics.mae(*arrays), "cs": metrics.cumulative_score(*arrays, tolerance)}

    return RunRecord.of(
        result,
        origin=origin,
        mae_curve=[(rows["label"].mean(), scores(rows)["mae"]) for _, rows in test.groupby(bands)],
        cut=scores(cut) if in_table_6 and len(cut) else None,
        leaked=result.summary["leaked"],
        unleaked_mae=result.summary["unleaked_mae"],
        per_class={n: scores(test, column) for n, column in _variants(test, "per_class ").items()},
        cross_chain={
            chain: {true: scores(rows, column)["mae"] for true, rows in known.groupby("true_chain")}
            for chain, column in _variants(test, "with ").items()
        },
        cross_bias=_cross_bias(first_trial(test)),
        shares={} if result.membership is None else _shares(result.membership, result.card.grades),
    )


def fgnet_cut(test: pd.DataFrame) -> pd.DataFrame:
    return test[test["label"].between(*paper.FGNET_CUT)]


def first_trial(test: pd.DataFrame) -> pd.DataFrame:
    """The rows of the first seed and fold, which a result's card and example belong to."""
    return test[(test["seed"] == test["seed"].min()) & (test["fold"] == test["fold"].min())]


def _variants(test: pd.DataFrame, prefix: str) -> dict[str, str]:
    """The columns of alternative estimates that every seed and fold has, by their suffix."""
    columns = (column for column in test if column.startswith(prefix))
    return {column.removeprefix(prefix): column for column in columns if test[column].notna().all()}


def _cross_bias(trial: pd.DataFrame) -> dict[str, dict[str, float]]:
    """This takes a single trial, because each trial numbers its unsupervised chains differently."""
    rows, columns = trial[trial["label"].between(*paper.BIAS_LABELS)], _variants(trial, "with ")
    errors = rows[["estimate", *columns.values()]].sub(rows["label"], axis=0)
    return {
        chain: {"n": len(own), "own": own["estimate"].mean(), "other": own[other].mean()}
        for chain, other in zip(columns, reversed(columns.values()), strict=True)
        if len(columns) == 2 and len(own := errors[rows["chain"] == chain])
    }


def _shares(members: pd.DataFrame, grades: tuple[str, ...]) -> dict[str, dict[str, float | None]]:
    largest = members.loc[members["group"] != "", "group"].value_counts().index[:12]
    shares: dict[str, dict[str, float | None]] = {group: {} for group in (*sorted(largest), "All")}
    for _, rows in members.groupby(label_bands(members["label"])):
        band = range_name(rows["label"].min(), rows["label"].max(), grades)
        in_first = 100.0 * (rows["chain"] == 0)
        means = in_first.groupby(rows["group"]).mean().to_dict() | {"All": in_first.mean()}
        for group, by_band in shares.items():
            by_band[band] = means.get(group)
    return shares
