"""The paper's balanced set (section 4.2)."""

import pandas as pd

from orderlearn.core.errors import UserError


def balanced_set(rows: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Sample equally many images of each group, with ages as uniform as the data allow."""
    rows = rows[rows["group"] != ""].sample(frac=1, random_state=seed)
    if rows.empty:
        raise UserError("A balanced set needs images whose group is known")
    # Taking one image of each age in turn fills the ages evenly until they run out.
    turn = rows.groupby(["group", "label"]).cumcount().sort_values(kind="stable")
    size = rows["group"].value_counts().min()
    return rows.loc[turn.index].groupby("group").head(size).sort_index()
