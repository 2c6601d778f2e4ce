"""The manifest: a table with one row for each image, and the same columns for every dataset."""

import pandas as pd

from orderlearn.core.settings import Settings

# Each column, with the value that stands for "not known".
COLUMNS = {
    "image": "",  # unique in the dataset, and ends in the file's name
    "source": "",
    "label": float("nan"),
    "subject": "",
    "gender": "",
    "race": "",
    "group": "",  # a user's own grouping; for faces it follows from race and gender
    "birth": pd.NaT,
    "taken": pd.NaT,
    "split": "",  # train, validation or test, where the dataset itself says so
    "problem": "",  # why the image cannot be used
}
GENDERS = ("Male", "Female")
RACES = ("African", "Asian", "European")  # the three that the paper distinguishes


class About(Settings):
    """Facts about a whole dataset, which are saved as about.json."""

    grades: tuple[str, ...] = ()
    synthetic: bool = False
    credits: tuple[str, ...] = ()


def as_manifest(rows: pd.DataFrame) -> pd.DataFrame:
    """Add the manifest columns that a reader left out, and drop all other columns."""
    missing = {name: unknown for name, unknown in COLUMNS.items() if name not in rows}
    texts = {name: "" for name, unknown in COLUMNS.items() if isinstance(unknown, str)}
    manifest = rows.assign(**missing)[list(COLUMNS)].fillna(texts).astype({"label": float})
    unknown = manifest["label"].isna() & (manifest["problem"] == "")
    if "votes" in rows:  # See `vote_column`. An image that was compared needs no label.
        manifest["votes"] = rows["votes"].fillna("").to_numpy()
        unknown &= manifest["votes"] == ""
    manifest.loc[unknown, "problem"] = "no label"
    return manifest.reset_index(drop=True)
