"""CrowdBeauty: a TSV of Flickr photos and their votes, beside the photos as `<id>.<ext>`."""

from pathlib import Path
from statistics import median

import pandas as pd

from orderlearn.core.errors import UserError
from orderlearn.data.images.files import image_files, visible_files

NAME = "CrowdBeauty"
TERMS = "CrowdBeauty (Schifanella et al. 2015) is for research; its photos keep their licences."
GRADES = ("unacceptable", "flawed", "ordinary", "professional", "exceptional")
CATEGORIES = ("animals", "nature", "people", "urban")
COLUMNS = ["#flickr_photo_id", "category", "beauty_scores"]


def key(names: pd.Series) -> pd.Series:
    """Reduce a listed name to its Flickr id, since the user's photo may have another extension."""
    return names.str.replace(r"\.\w+$", "", regex=True)


def read(root: Path) -> pd.DataFrame:
    found = visible_files(root, "*.tsv")
    if len(found) != 1:
        raise UserError(f"{NAME} needs one .tsv of votes beside its photos, not {len(found)}")
    try:
        table = pd.read_csv(found[0], sep="\t", usecols=COLUMNS, dtype=str).fillna("")
        ids, categories, votes = (table[column].str.strip() for column in COLUMNS)
        labels = [_grade(text) for text in votes]
    except ValueError as error:
        raise UserError(f"{found[0].name} is not in CrowdBeauty's format: {error}") from None
    photos = {path.stem: path for path in image_files(root)}
    if not ids.isin(photos).any():
        raise UserError(f"{NAME} has no photos. Fetch each from Flickr, and save it as <id>.jpg.")
    return pd.DataFrame(
        {
            "path": ids.map(photos),
            "name": [photos[id_].name if id_ in photos else id_ for id_ in ids],
            "key": ids,
            "label": labels,
            "group": categories,
            "problem": ["" if id_ in photos else "photo not fetched" for id_ in ids],
        }
    )


def _grade(text: str) -> int:
    votes = [int(vote) for vote in text.split(",")]
    if not all(1 <= vote <= len(GRADES) for vote in votes):
        raise ValueError(f"votes must be from 1 to 5, not {text}")
    return int(median(votes)) - 1
