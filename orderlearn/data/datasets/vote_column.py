"""The manifest's optional column `votes`, in which each image carries its own comparisons.

They then follow their images through every split, and a comparison is gone from any set of rows
that lacks one of its images. So no method can see a comparison of a held-out image.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from orderlearn.order.bradley_terry import plain_scores
from orderlearn.order.votes import Votes

# Two images, and how often the first was judged higher than, similar to and lower than the second.
Pair = tuple[str, str, float, float, float]


def vote_column(images: Sequence[str], pairs: Iterable[Pair]) -> list[str]:
    """Return a cell for each image: its own key, and the pairs in which it comes first."""
    keys, own = {image: key for key, image in enumerate(images)}, defaultdict(list)
    for first, second, *counts in pairs:
        own[first].append([keys[second], *counts])
    return [json.dumps([key, own[image]]) for image, key in keys.items()]


def has_votes(rows: pd.DataFrame) -> pd.Series:
    return rows.get("votes", pd.Series("", rows.index)).fillna("") != ""


def votes_among(rows: pd.DataFrame) -> Votes:
    """Return the comparisons within these rows, with each image as its position among them."""
    voted = np.flatnonzero(has_votes(rows))
    cells = {place: json.loads(rows["votes"].iat[place]) for place in voted}
    places = {key: place for place, (key, _) in cells.items()}
    found = [
        (place, places[other], *counts)
        for place, (_, pairs) in cells.items()
        for other, *counts in pairs
        if other in places
    ]
    table = np.array(found, float).reshape(-1, 5)
    return Votes(table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2:])


def with_scores_as_labels(given: pd.DataFrame) -> pd.DataFrame:
    """If a dataset has only comparisons, label each picture with its score from all of them.

    The pipeline needs a label to measure an estimate against.
    """
    if given["label"].notna().any() or not has_votes(given).any():
        return given
    pictures = pd.factorize(given["picture"].where(given["problem"] == ""))[0]
    scores = plain_scores(votes_among(given).renumbered(pictures), pictures.max() + 1)
    return given.assign(label=np.where(pictures < 0, np.nan, scores[pictures].round(3)))
