"""A run's result: all that a report needs of it."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from orderlearn.core.errors import UserError
from orderlearn.data.datasets.manifest import About
from orderlearn.evaluation.predictions import predict_trial
from orderlearn.evaluation.settings import EvaluateSettings
from orderlearn.evaluation.summary import summary
from orderlearn.evaluation.votes import vote_scores
from orderlearn.methods.order.card import OrderCard
from orderlearn.models.card import WEIGHTS, AnyCard, Card
from orderlearn.models.outcomes import CrossValidated, Outcomes
from orderlearn.models.trials import MEMBERSHIP, SPACE, seeds_in, trials


@dataclass(frozen=True)
class Result:
    summary: dict[str, Any]
    predictions: pd.DataFrame
    # The other fields describe the first seed and fold.
    card: Card
    # Order learning: the comparisons [M, 3] of one well-estimated test image (Figures 3 and 4).
    example: tuple[str, np.ndarray] | None = None
    # Unsupervised chains: each training image's `label`, `group` and `chain` (Figures 5 and 7).
    membership: pd.DataFrame | None = None
    # Language-driven: the `features` and `labels` of some test images (the supplement's Figure 1).
    space: dict[str, np.ndarray] | None = None

    @property
    def test(self) -> pd.DataFrame:
        return self.predictions[self.predictions["side"] == "test"]

    @property
    def order_card(self) -> OrderCard:
        """The card of a result that has an `example`, which only order learning gives."""
        assert isinstance(self.card, OrderCard)
        return self.card

    def save(self, folder: Path) -> None:
        (folder / "summary.json").write_text(json.dumps(self.summary, indent=1))
        self.predictions.to_parquet(folder / "predictions.parquet")
        self.card.save(folder)
        if self.example:
            np.savez(folder / "example.npz", image=self.example[0], comparisons=self.example[1])
        if self.membership is not None:
            self.membership.to_parquet(folder / MEMBERSHIP)
        if self.space:
            np.savez(folder / SPACE, features=self.space["features"], labels=self.space["labels"])

    @classmethod
    def load(cls, folder: Path) -> Self:
        example = None
        if (folder / "example.npz").exists():
            with np.load(folder / "example.npz") as arrays:
                example = str(arrays["image"]), arrays["comparisons"]
        return cls(
            json.loads((folder / "summary.json").read_text()),
            pd.read_parquet(folder / "predictions.parquet"),
            _read_card(folder),
            example,
            _membership(folder),
            _space(folder),
        )


def evaluate(trained: Path, settings: EvaluateSettings, model: Path) -> Result:
    """Score every trial of a training stage, and finish the first as a model in `model`."""
    about = About.model_validate_json((trained / "about.json").read_text())
    tables, ordinality, first = [], [], None
    for trial in trials(trained, seeds_in(trained)):
        folder = trial.folder(trained)
        card = _read_card(folder).with_changes(grades=about.grades, synthetic=about.synthetic)
        if isinstance(card, OrderCard):
            card = card.with_changes(rule=card.rule if card.centres else settings.rule)
        outcomes = Outcomes.load(folder)
        if settings.stage == 1:
            card, outcomes = _stage_1(card, outcomes, trained.name)
        card, table = predict_trial(card, trial, outcomes, CrossValidated.load(folder), True)
        tables.append(table.assign(seed=trial.seed))
        ordinality.append(getattr(card, "ordinality", {}))
        if first is None:
            example = _example(table, outcomes) if isinstance(card, OrderCard) else None
            first = card, example, _membership(folder), _space(folder)
            card.save(model)
            shutil.copy(folder / WEIGHTS, model)
    assert first is not None
    predictions = pd.concat(tables, ignore_index=True)
    if settings.labels:
        predictions = predictions[predictions["label"].between(*settings.labels)]
    if not (predictions["side"] == "test").any():
        raise UserError(f"{trained.name} has no test image to score")
    scores = summary(predictions, settings.tolerance, first[0])
    scores["ordinality"] = pd.DataFrame(ordinality).mean().to_dict()
    if "votes" in predictions:
        images = pd.read_parquet(trained / "rows.parquet").drop_duplicates("image")
        scores["comparisons"] = vote_scores(predictions[predictions["side"] == "test"], images)
    return Result(scores, predictions, *first)


def _read_card(folder: Path) -> Card:
    """Only the fields of methods with references are needed here, so no method is imported."""
    card = AnyCard.load(folder)
    return OrderCard.load(folder) if hasattr(card, "references") else card


def _stage_1(card: Card, outcomes: Outcomes, name: str) -> tuple[Card, Outcomes]:
    if outcomes.stage_1.ndim != 2:
        raise UserError(
            f"stage: 1 needs a language-driven model with an adapter on a frozen encoder, "
            f"and {name} is none"
        )
    return card.with_changes(stage=1), outcomes._replace(values=outcomes.stage_1)


def _example(table: pd.DataFrame, outcomes: Outcomes) -> tuple[str, np.ndarray] | None:
    """Pick a well-estimated image near the median, so that it has references on both sides."""
    test = table[table["side"] == "test"]
    if test.empty:
        return None
    errors, offsets = ((test["label"] - test[name]).abs() for name in ("estimate", "median"))
    row = test.index[np.lexsort((offsets, errors))[0]]
    return table["image"][row], outcomes.values[row]


def _membership(folder: Path) -> pd.DataFrame | None:
    return pd.read_parquet(folder / MEMBERSHIP) if (folder / MEMBERSHIP).exists() else None


def _space(folder: Path) -> dict[str, np.ndarray] | None:
    if not (folder / SPACE).exists():
        return None
    with np.load(folder / SPACE) as arrays:
        return dict(arrays)
