"""The supplement's few-shot and distribution-shift settings, which shrink only the training set."""

import numpy as np
import pandas as pd

from orderlearn.data.sampling.settings import Shift, SplitSettings
from orderlearn.data.sampling.units import with_leaks
from orderlearn.order.ranks import nearest_rank, ranks_of


def thin(rows: pd.DataFrame, settings: SplitSettings) -> pd.DataFrame:
    """Return the rows of a split that these settings keep, with their original index."""
    folds = []
    for _, fold in rows.groupby("fold"):
        kept = fold[fold["side"] == "train"]
        if settings.shift:
            kept = shifted(kept, settings.shift, settings.seed)
        if settings.shots:
            kept = few_shot(kept, settings.shots, settings.seed)
        folds.append(with_leaks(fold[(fold["side"] != "train") | fold.index.isin(kept.index)]))
    return pd.concat(folds)


def few_shot(training: pd.DataFrame, shots: int, seed: int) -> pd.DataFrame:
    """Keep at most `shots` images of each rank. For one seed, fewer shots are a subset of more."""
    rows, classes = _shuffled(training, seed)
    return rows[classes.groupby(classes).cumcount() < shots]


def shifted(training: pd.DataFrame, shift: Shift, seed: int) -> pd.DataFrame:
    """Drop a share of the images of the most populous ranks, keeping at least one of each."""
    rows, classes = _shuffled(training, seed)
    sizes = classes.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    count = max(1, round(shift.ranks * len(sizes) / shift.of)) if shift.of else shift.ranks
    sizes.iloc[:count] = np.maximum(1, sizes.iloc[:count] * (100 - shift.lose) // 100)
    return rows[classes.groupby(classes).cumcount() < classes.map(sizes)]


def _shuffled(rows: pd.DataFrame, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    rows = rows.sample(frac=1, random_state=seed)
    labels = rows["label"].to_numpy()
    return rows, pd.Series(nearest_rank(labels, ranks_of(labels)), rows.index)
