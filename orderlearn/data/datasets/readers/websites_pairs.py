"""Compared web pages: `images/<n>.png`, the votes on their pairs, and the authors' scores."""

from pathlib import Path

import pandas as pd

from orderlearn.core.errors import UserError, some
from orderlearn.data.datasets.vote_column import vote_column
from orderlearn.data.images.files import visible_files

NAME = "WebsiteAesthetics"
TERMS = (
    "The votes on pairs of web pages (Delitzas, Chatzidimitriou and Symeonidis 2023) are under "
    "the MIT licence."
)


def read(root: Path) -> pd.DataFrame:
    found = visible_files(root, "website_scores.csv")
    if not found:
        raise UserError(f"{NAME} needs comparison-based-dataset/website_scores.csv")
    folder = found[0].parent
    try:
        scores = pd.read_csv(found[0], usecols=["website", "score"], dtype=str)
        names = scores["website"].str.removeprefix("image").astype(int).astype(str) + ".png"
        votes = pd.read_csv(folder / "data/comparisons.csv")[["im1", "im2", "w1", "w2"]]
        pairs = [
            (f"{a}.png", f"{b}.png", won, 0, lost) for a, b, won, lost in votes.values.tolist()
        ]
        rows = pd.DataFrame({"name": names, "label": scores["score"].map(float)})
        rows["votes"] = vote_column(names.tolist(), pairs)
    except (OSError, ValueError, KeyError) as error:
        raise UserError(f"Cannot read the votes and scores in {folder}: {error}") from None
    if missing := [name for name in names if not (folder / "images" / name).is_file()]:
        raise UserError(f"{NAME} lists images that this copy lacks: {some(missing)}")
    return rows.assign(path=[folder / "images" / name for name in names])
