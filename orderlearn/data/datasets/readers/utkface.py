"""UTKFace: `<age>_<gender>_<race>_<timestamp>.jpg.chip.jpg`, or `.jpg` when not cropped."""

from pathlib import Path

import pandas as pd

from orderlearn.data.images.files import image_files

NAME = "UTKFace"
TERMS = "UTKFace (Zhang, Song and Qi 2017) is for non-commercial research only."

GENDERS = {"0": "Male", "1": "Female"}
RACES = {"0": "European", "1": "African", "2": "Asian", "3": "Indian", "4": "Other"}


def key(names: pd.Series) -> pd.Series:
    """Remove the file extensions, which differ between the lists and are sometimes mistyped."""
    return names.str.extract(r"^([\d_]*)")[0]


def read(root: Path) -> pd.DataFrame:
    paths = image_files(root)
    names = pd.Series([path.name for path in paths], dtype=str)
    # If a name lacks a field, we cannot tell which one, so gender and race are left unknown.
    fields = names.str.extract(r"^(?P<age>\d{1,3})_(?:(?P<gender>\d)_(?P<race>\d)_)?")
    return pd.DataFrame(
        {
            "path": paths,
            "name": names,
            "key": key(names),
            "label": fields["age"].astype(float),
            "gender": fields["gender"].map(GENDERS),
            "race": fields["race"].map(RACES),
            "aligned": names.str.lower().str.endswith(".chip.jpg"),
        }
    )
