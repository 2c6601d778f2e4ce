"""MORPH II: `Album2/<person>_<picture><M|F><age>.JPG` beside `morph_2008_nonCommercial.csv`."""

from pathlib import Path

import pandas as pd

from orderlearn.core.errors import UserError
from orderlearn.data.images.files import image_files, visible_files

NAME = "MORPH"
TERMS = "MORPH II (Ricanek and Tesafaye 2006) is sold by UNCW; the licence you bought applies."

TABLE = "morph_2008_nonCommercial.csv"
GENDERS = {"M": "Male", "F": "Female"}
RACES = {"B": "African", "W": "European", "A": "Asian", "H": "Hispanic", "O": "Other"}


def key(names: pd.Series) -> pd.Series:
    return names.str.replace(r".*[/\\]", "", regex=True).str.strip().str.upper()


def read(root: Path) -> pd.DataFrame:
    paths = image_files(root)
    names = pd.Series([path.name for path in paths], dtype=str)
    fields = key(names).str.extract(r"^(?P<subject>\d+)_\d+(?P<gender>[MF])(?P<age>\d+)\.")
    images = pd.DataFrame(
        {
            "path": paths,
            "name": names,
            "key": key(names),
            "label": fields["age"].astype(float),
            "subject": fields["subject"],
            "gender": fields["gender"].map(GENDERS),
        }
    )
    return images.merge(_read_table(root), how="left", on="key")


def _read_table(root: Path) -> pd.DataFrame:
    found = visible_files(root, TABLE)
    if not found:
        raise UserError(f"{NAME} needs {TABLE} beside its Album2 folder")
    try:
        table = pd.read_csv(found[0], usecols=["dob", "doa", "race", "photo"], dtype=str).dropna(
            subset="photo"
        )
    except ValueError as error:
        raise UserError(f"{TABLE} needs the columns dob, doa, race and photo: {error}") from None
    birth, taken = (
        pd.to_datetime(table[name], format="mixed", errors="coerce") for name in ("dob", "doa")
    )
    # pandas may read a two-digit year such as 45 as 2045.
    birth = birth.mask(birth > taken, birth - pd.DateOffset(years=100))
    race = table["race"].str.strip().map(RACES)
    columns = {"key": key(table["photo"]), "race": race, "birth": birth, "taken": taken}
    return pd.DataFrame(columns).drop_duplicates("key")
