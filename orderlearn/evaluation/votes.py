"""How many comparisons a model's scores get right, beside how often the judgments agree."""

from typing import Any

import numpy as np
import pandas as pd

from orderlearn.data.datasets.vote_column import votes_among
from orderlearn.data.sampling.units import pictures
from orderlearn.order.votes import Votes


def vote_scores(held_out: pd.DataFrame, everything: pd.DataFrame) -> dict[str, Any]:
    """Score the votes for a side between two images that the same model held out.

    The agreement is that of all the votes among `everything`. Shares are of 1.
    """
    trials = held_out.groupby(["seed", "fold"])
    right, count = sum(
        (_votes(rows).right(rows["score"].to_numpy()) for _, rows in trials), np.zeros(2)
    ).tolist()
    agreement, repeated = _votes(everything).agreement()
    return {
        "accuracy": right / count if count else None,
        "n": round(count / max(1, held_out["seed"].nunique())),
        "agreement": agreement,
        "repeated_pairs": repeated,
    }


def _votes(rows: pd.DataFrame) -> Votes:
    """Count copies of a picture as one image, and leave out their comparisons with each other."""
    _, firsts, which = np.unique(pictures(rows), return_index=True, return_inverse=True)
    votes = votes_among(rows).renumbered(firsts[which])
    return votes.take(votes.first != votes.second)
