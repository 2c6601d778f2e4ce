"""Where a split's images come from (Table 1)."""

import pandas as pd

CELL = ["source", "race", "gender"]


def composition(sampled: pd.DataFrame, available: pd.DataFrame) -> pd.DataFrame:
    """For each source, race and gender: how many images were `sampled`, of those `available`."""
    counts = {
        "sampled": sampled.drop_duplicates("image").groupby(CELL).size(),
        "available": available.groupby(CELL).size(),
    }
    return pd.DataFrame(counts).fillna(0).astype(int).reset_index()
