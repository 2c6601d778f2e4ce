"""AFAD: `AFAD-Full/<age>/<111|112>/<person>-<n>.jpg`, where 111 is male."""

from pathlib import Path

import pandas as pd

from orderlearn.data.images.files import image_files

NAME = "AFAD-Full"
TERMS = "AFAD (Niu et al. 2016) is for academic research only."

GENDERS = {"111": "Male", "112": "Female"}


def key(names: pd.Series) -> pd.Series:
    """Turn the authors' `<age>_<gender>_2_<file>` into the file's path in the dataset."""
    fields = names.str.extract(r"^(?P<age>\d+)_(?P<gender>[01])_2_(?P<file>.+)")
    folder = fields["gender"].map({"0": "111", "1": "112"}).astype(str)
    return fields["age"] + "/" + folder + "/" + fields["file"]


def read(root: Path) -> pd.DataFrame:
    paths = image_files(root)
    names = pd.Series(["/".join(path.parts[-3:]) for path in paths], dtype=str)
    fields = names.str.extract(r"^(?P<age>\d+)/(?P<gender>11[12])/(?P<subject>\d+(?=-))?")
    return pd.DataFrame(
        {
            "path": paths,
            "name": names,
            "key": names,
            "label": fields["age"].astype(float),
            "subject": fields["subject"],
            "gender": fields["gender"].map(GENDERS),
            "race": "Asian",
        }
    )
