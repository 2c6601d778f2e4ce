"""Counting a split's images by their source dataset, race and gender (the paper's Table 1)."""

import pandas as pd

CELL = ["source", "race", "gender"]


def composition(sampled: pd.DataFrame, available: pd.DataFrame) -> pd.DataFrame:
    """Count the `sampled` and the `available` images of each source, race and gender."""
    counts = {
        "sampled": sampled.drop_duplicates("image").groupby(CELL).size(),
        "available": available.groupby(CELL).size(),
    }
    return pd.DataFrame(counts).fillna(0).astype(int).reset_index()
