"""What a report keeps of a run: aggregates alone, so that all of it can be published."""

import math
from typing import Any, Self

import numpy as np
import pandas as pd

from orderlearn.core.settings import Settings
from orderlearn.encoders.settings import EncoderSettings
from orderlearn.evaluation.result import Result
from orderlearn.evaluation.summary import label_bands
from orderlearn.order import metrics
from orderlearn.order.ranks import look_like_ages
from orderlearn.order.rule import Rule
from orderlearn.report.wording import label_noun, method_name, range_name
from orderlearn.reproduce.results import paper

Point = tuple[float, float]
ALL = "All"


class Origin(Settings):
    """Where a run of the pipeline comes from."""

    study: str
    split: str
    data: str  # in words
    sources: tuple[str, ...]
    listed: bool  # whether its split is a published one, kept whole
    parent_sources: tuple[str, ...]  # of the comparator, if that was trained on other data
    settings: dict[str, Any]


class Record(Settings):
    origin: Origin | None
    summary: dict[str, Any]
    method: str
    encoder: EncoderSettings
    rule: Rule | None
    posterior: bool = False
    noun: str
    grades: tuple[str, ...]
    synthetic: bool
    cs_curve: list[Point]
    mae_curve: list[Point]  # by label
    cut: dict[str, float] | None  # MAE and CS of the labels in `paper.FGNET_CUT`
    leaked: int
    unleaked_mae: float | None
    per_class: dict[int, dict[str, float]]
    cross_chain: dict[str, dict[str, float]]  # MAE by the references' chain, then the true chain
    cross_bias: dict[str, dict[str, float]]  # by the images' chain
    shares: dict[str, dict[str, float | None]]  # of the first chain, by group and band of labels

    @classmethod
    def of(cls, result: Result, origin: Origin | None = None) -> Self:
        card, test, tolerance = result.card, result.test, result.summary["tolerance"]
        cut = test[test["label"].between(*paper.FGNET_CUT)]
        leaked = test.filter(like="leaked_").any(axis=1)
        return cls(
            origin=origin,
            summary=result.summary,
            method=method_name(card),
            encoder=card.preprocessing.encoder,
            rule=card.rule if card.order and not card.uses_posterior else None,
            posterior=card.uses_posterior,
            noun=label_noun(card),
            grades=card.grades,
            synthetic=card.synthetic,
            cs_curve=_cs_curve(test, tolerance),
            mae_curve=_mae_curve(test),
            cut=_scores(cut, "estimate", tolerance) if len(cut) else None,
            leaked=test.loc[leaked, "image"].nunique(),
            unleaked_mae=None if leaked.all() else _errors(test[~leaked]).abs().mean(),
            per_class={
                int(count): _scores(test, column, tolerance)
                for count, column in _variants(test, "per_class ").items()
            },
            cross_chain=_cross_chain(test),
            cross_bias=_cross_bias(test),
            shares={} if result.membership is None else _shares(result.membership, card.grades),
        )

    @property
    def digits(self) -> int:
        """Enough decimals for errors on this scale of labels."""
        return max(2, 2 - math.floor(math.log10(self.summary["median_mae"] or 1)))

    @property
    def seeds(self) -> int:
        return len(self.summary["mae_by_seed"])


def _errors(rows: pd.DataFrame, column: str = "estimate") -> pd.Series:
    return rows[column] - rows["label"]


def _variants(test: pd.DataFrame, prefix: str) -> dict[str, str]:
    """A variant that some seed or fold lacks would be scored on other images than the rest."""
    columns = (column for column in test if column.startswith(prefix))
    return {column.removeprefix(prefix): column for column in columns if test[column].notna().all()}


def _scores(rows: pd.DataFrame, column: str, tolerance: float) -> dict[str, float]:
    arrays = rows["label"].to_numpy(), rows[column].to_numpy()
    return {"mae": metrics.mae(*arrays), "cs": metrics.cumulative_score(*arrays, tolerance)}


def _cs_curve(test: pd.DataFrame, tolerance: float) -> list[Point]:
    """Up to three tolerances, and in whole steps for whole labels, which have no others."""
    reach = min(3 * tolerance, np.ptp(test["label"]) or tolerance)
    whole = (test["label"] % 1 == 0).all() and reach <= 30
    steps = np.arange(max(reach, 1) + 1) if whole else np.linspace(0, reach, 16).round(12)
    return [(step, _scores(test, "estimate", step)["cs"]) for step in steps]


def _mae_curve(test: pd.DataFrame) -> list[Point]:
    """In bands, since FG-NET has ages with a single image."""
    labels = test["label"]
    bands = labels // 5 if look_like_ages(labels.to_numpy()) else label_bands(labels)
    return [(rows["label"].mean(), _errors(rows).abs().mean()) for _, rows in test.groupby(bands)]


def _cross_chain(test: pd.DataFrame) -> dict[str, dict[str, float]]:
    known = test[test["true_chain"] != ""]
    return {
        chain: _errors(known, column).abs().groupby(known["true_chain"]).mean().to_dict()
        for chain, column in _variants(test, "with ").items()
    }


def _cross_bias(test: pd.DataFrame) -> dict[str, dict[str, float]]:
    """Of the first seed and fold alone, since each numbers its chains anew."""
    rows = first_trial(test)
    rows, columns = rows[rows["label"].between(*paper.BIAS_LABELS)], _variants(rows, "with ")
    if len(columns) != 2:
        return {}
    return {
        chain: {"n": len(own), "own": _errors(own).mean(), "other": _errors(own, other).mean()}
        for chain, other in zip(columns, reversed(columns.values()), strict=True)
        if len(own := rows[rows["chain"] == chain])
    }


def first_trial(test: pd.DataFrame) -> pd.DataFrame:
    """The rows that a result's card, example and membership belong to."""
    return test[(test["seed"] == test["seed"].min()) & (test["fold"] == test["fold"].min())]


def _shares(members: pd.DataFrame, grades: tuple[str, ...]) -> dict[str, dict[str, float | None]]:
    bands = [rows for _, rows in members.groupby(label_bands(members["label"]))]
    largest = members.loc[members["group"] != "", "group"].value_counts().index[:12]

    def share(rows: pd.DataFrame, group: str | None) -> float | None:
        chains = rows["chain"] if group is None else rows.loc[rows["group"] == group, "chain"]
        return 100 * (chains == 0).mean() if len(chains) else None

    return {
        group or ALL: {
            range_name(rows["label"].min(), rows["label"].max(), grades): share(rows, group)
            for rows in bands
        }
        for group in (*sorted(largest), None)
    }
