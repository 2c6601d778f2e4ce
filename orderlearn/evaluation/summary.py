"""Figures of merit of a table of predictions, with their uncertainty."""

from typing import Any

import numpy as np
import pandas as pd

from orderlearn.models.card import Card
from orderlearn.order import metrics
from orderlearn.order.grading import MOST_GRADES

BANDS = 8


def summary(
    predictions: pd.DataFrame, tolerance: float, card: Card | None = None
) -> dict[str, Any]:
    """Means over all test images, seeds and folds. `cs` is at `tolerance`, and `cs5` at 5."""
    test = predictions[predictions["side"] == "test"]
    validation = predictions[predictions["side"] == "validation"]
    labels, estimates = _arrays(test)
    by_seed = [_arrays(rows) for _, rows in test.groupby("seed")]
    rhos = [rho for arrays in by_seed if (rho := metrics.spearman(*arrays)) is not None]
    rs = [
        metrics.pearson(*rows[["label", "score"]].to_numpy().T) for _, rows in test.groupby("seed")
    ]
    known = test[test["true_chain"] != ""]
    classified = len(known) and known["comparisons"].any()
    leaked = test.filter(like="leaked_").any(axis=1)
    return {
        **scores(test, tolerance),
        **(_of_grades(test, card) if card and card.is_graded and _are_few(labels) else {}),
        # Test images whose picture or person was also trained or validated on.
        "leaked": test.loc[leaked, "image"].nunique(),
        "unleaked_mae": None if leaked.all() else metrics.mae(*_arrays(test[~leaked])),
        "people": len(set(people(test))) if (test["subject"] != "").any() else None,
        "cs5": metrics.cumulative_score(labels, estimates, 5),
        "tolerance": tolerance,
        "mae_by_seed": [metrics.mae(*arrays) for arrays in by_seed],
        "spearman": float(np.mean(rhos)) if rhos else None,
        "pearson": None if None in rs else float(np.mean(np.array(rs))),
        "median_mae": metrics.mae(labels, test["median"].to_numpy()),
        "validation_mae": metrics.mae(*_arrays(validation)) if len(validation) else None,
        "coverage": _percent(test["label"].between(test["low"], test["high"])),
        "type_accuracy": _percent(known["chain"] == known["true_chain"]) if classified else None,
        "most_comparisons": int(test["comparisons"].max()),
        "by_label": _breakdown(test, label_bands(test["label"]), tolerance),
        "by_group": _breakdown(test, test["group"].where(test["group"] != ""), tolerance),
    }


def scores(test: pd.DataFrame, tolerance: float) -> dict[str, Any]:
    """MAE and CS with their 95% intervals, and the number of images."""
    labels, estimates = _arrays(test)
    hits = 100.0 * metrics.within(labels, estimates, tolerance)
    return {
        "mae": metrics.mae(labels, estimates),
        "mae_interval": metrics.bootstrap_interval(np.abs(estimates - labels), people(test)),
        "cs": metrics.cumulative_score(labels, estimates, tolerance),
        "cs_interval": metrics.bootstrap_interval(hits, people(test)),
        "n": test["image"].nunique(),
    }


def paired_difference(a: pd.DataFrame, b: pd.DataFrame) -> tuple[float, float, float]:
    """MAE(a) − MAE(b) on the same test images, and its 95% interval.

    Each image's error is first averaged over the seeds; then people are resampled.
    """
    a, b = (rows[rows["side"] == "test"] for rows in (a, b))
    first, second = (
        (rows["estimate"] - rows["label"]).abs().groupby(rows["image"]).mean() for rows in (a, b)
    )
    if not first.index.equals(second.index):
        raise ValueError("A paired comparison needs the same test images")
    who = people(a.drop_duplicates("image").set_index("image", drop=False).loc[first.index])
    difference = (first - second).to_numpy()
    return float(difference.mean()), *metrics.bootstrap_interval(difference, who)


def people(rows: pd.DataFrame) -> np.ndarray:
    """The bootstrap's unit: the person where known, or else the picture with its copies."""
    picture = rows["picture" if "picture" in rows else "digest"]
    picture = picture.where(picture != "", rows["image"])
    return rows["subject"].where(rows["subject"] != "", picture).to_numpy()


def label_bands(labels: pd.Series) -> pd.Series:
    """Each label itself when they are few; else decades, or even bands of other ranges."""
    if labels.nunique() <= 12:
        return labels
    span = labels.max() - labels.min()
    width = 10 if 20 <= span <= 130 else float(f"{span / BANDS:.1g}")
    return (np.floor(labels / width + 1e-9) * width).round(12)


def _are_few(labels: np.ndarray) -> bool:
    """A model of grades may be tested on finer labels, which no confusion matrix could show."""
    return len(np.unique(labels)) <= 2 * MOST_GRADES


def _of_grades(test: pd.DataFrame, card: Card) -> dict[str, Any]:
    """Shares are of 1. The confusion matrix has a row for each true grade, over all seeds."""
    grades, counts = metrics.confusion(*_arrays(test))
    totals, hits = counts.sum(1), counts.diagonal()
    found = {
        "accuracy": float(hits.sum() / totals.sum()),
        "qwk": metrics.quadratic_kappa(counts),
        "confusion": {"names": [*map(card.grade_name, grades)], "counts": counts.tolist()},
        "recall": {
            card.grade_name(grade): float(hit / total)
            for grade, hit, total in zip(grades, hits, totals, strict=True)
            if total
        },
    }
    if card.grading and set(card.probability_columns) <= set(test):
        # In another fold, a rare grade may have had no training image and so no probability.
        p = test[card.probability_columns].fillna(0).to_numpy()
        right = np.array(card.levels)[p.argmax(1)] == test["label"].to_numpy()
        found["calibration_error"] = metrics.calibration_error(p.max(1), right)
    return found


def _breakdown(test: pd.DataFrame, keys: pd.Series, tolerance: float) -> list[dict[str, Any]]:
    return [
        {
            "key": key,
            "lowest": float(rows["label"].min()),
            "highest": float(rows["label"].max()),
            "bias": float((rows["estimate"] - rows["label"]).mean()),
            **scores(rows, tolerance),
        }
        for key, rows in test.groupby(keys)
    ]


def _arrays(rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return rows["label"].to_numpy(), rows["estimate"].to_numpy()


def _percent(flags: pd.Series) -> float:
    return float(100 * flags.mean())
