"""The training set T."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from torch import Tensor

from orderlearn.core.errors import UserError
from orderlearn.core.progress import note
from orderlearn.training.inputs import Inputs


@dataclass(frozen=True)
class Examples:
    inputs: Inputs
    rows: np.ndarray
    images: np.ndarray  # their digests, because a model must not hold a user's file names
    labels: np.ndarray
    chains: np.ndarray
    chain_names: tuple[str, ...]
    grades: tuple[str, ...]  # the names of the labels 0, 1, …, if they have names
    table: pd.DataFrame  # all the training rows, with those that have comparisons and no label

    @classmethod
    def of(
        cls,
        inputs: Inputs,
        fold: pd.DataFrame,
        chains_by: str | None = None,
        grades: tuple[str, ...] = (),
    ) -> Self:
        """Take only the training side of a fold, so that no method can see a held-out label."""
        table = fold[fold["side"] == "train"]
        rows = table.dropna(subset="label")
        if chains_by is None:
            chains, names = np.zeros(len(rows), int), ["all"]
        else:
            known = rows[chains_by] != ""
            if rows.loc[known, chains_by].nunique() < 2:
                raise UserError(f"Chains by {chains_by} need at least two values of {chains_by}")
            if not known.all():
                note(f"Left out {(~known).sum():,} training images whose {chains_by} is unknown")
            rows = rows[known]
            chains, names = pd.factorize(rows[chains_by], sort=True)
        places, images, labels = (rows[name].to_numpy() for name in ("row", "digest", "label"))
        return cls(inputs, places, images, labels, chains, tuple(names), grades, table)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: np.ndarray) -> Self:
        names = ("rows", "images", "labels", "chains")
        return replace(self, **{name: getattr(self, name)[which] for name in names})

    def augmented(self) -> Tensor:
        """Return these examples as a training batch."""
        return self.inputs.batch(self.rows, augmented=True)
