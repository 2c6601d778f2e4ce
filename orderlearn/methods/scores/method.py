"""The Bradley–Terry model as a method. It learns from comparisons, from labels, or from both."""

from dataclasses import replace
from typing import Any

import numpy as np
import torch
from pydantic import PositiveInt
from scipy.special import ndtri
from torch import Tensor

from orderlearn.core.errors import UserError
from orderlearn.data.datasets.vote_column import votes_among
from orderlearn.data.sampling.units import units
from orderlearn.methods.method import Method, Task
from orderlearn.methods.scores.card import ScoreCard
from orderlearn.models.outcomes import Outcomes
from orderlearn.order.bradley_terry import (
    fit_scores,
    held_out_scores,
    likeliest_components,
    likeliest_prior,
    probabilities,
)
from orderlearn.order.calibration import Calibration
from orderlearn.order.components import Components
from orderlearn.order.conformal import COVERAGE
from orderlearn.order.relations import Order, Relation
from orderlearn.order.votes import Votes, votes_from_labels
from orderlearn.training.examples import Examples
from orderlearn.training.inputs import Inputs
from orderlearn.training.settings import MethodSettings

LEVELS, PER_LEVEL = 11, 3  # Explanations show so many labels, with so many images of each.
FOLDS = 10
STEP = 0.1  # between the ranks of a model without a scale
NEEDS_FEATURES = "The Bradley–Terry model reads a frozen encoder, and cannot train it end to end"


class ScoreSettings(MethodSettings):
    chains: None = None
    components: PositiveInt = 256
    # Without this, the labels of compared images only put the finished scores on their scale.
    train_on_labels: bool = False
    label_rounds: PositiveInt = 4


class BradleyTerry(Method):
    label, settings_type, card_type = "Bradley–Terry", ScoreSettings, ScoreCard
    card: ScoreCard
    weights: Tensor
    root: Tensor

    def __init__(self, card: ScoreCard) -> None:
        super().__init__(card)
        width, count = card.features, card.components
        shapes = {"mean": [width], "scale": [width], "axes": [count, width]}
        for name, shape in (shapes | {"weights": [count], "root": [count, count]}).items():
            self.register_buffer(name, torch.zeros(shape))

    @classmethod
    def choose_settings(cls, task: Task, options: dict[str, Any]) -> dict[str, Any]:
        if task.encoder.trained:
            raise UserError(NEEDS_FEATURES)
        return {"train_on_labels": True} | super().choose_settings(task, options)

    @classmethod
    def fit(cls, examples: Examples, settings: ScoreSettings) -> "BradleyTerry":
        if not isinstance(data := examples.inputs.data, np.ndarray):
            raise UserError(NEEDS_FEATURES)
        rows = examples.table
        labels, votes = rows["label"].to_numpy(float), _votes(examples, settings)
        features = data[rows["row"].to_numpy()]
        components = likeliest_components(features, votes, settings.components)
        x = components.project(features)
        if not x.shape[1]:
            raise UserError("All the images look the same to the encoder")
        prior = likeliest_prior(x, votes)
        scores = fit_scores(x, votes, prior)
        # Fitted scores follow the votes too well to say what a new image's score is worth.
        folds = np.where(np.isnan(labels), -1, units(rows) % FOLDS)
        unseen = np.where(folds < 0, x @ scores.weights, held_out_scores(x, votes, prior, folds))

        # Until labels give a scale, the ranks are tenths of a score, with room for new images.
        reach = int(np.abs(scores.mean).max() + 2 * np.hypot(prior.features, prior.own) + 1)
        card = cls.new_card(
            replace(examples, labels=np.array([-reach, reach])),
            settings,
            components=x.shape[1],
            threshold=scores.threshold,
            own_variance=prior.own**2,
            rest_variance=(prior.of_weights(x) ** 2).mean(),
            population=np.quantile(unseen, (np.arange(100) + 0.5) / 100).round(4),
            radii=[ndtri((1 + COVERAGE) / 2)],
            has_scale=False,
            levels=(),
        )
        model = cls(card.with_changes(ranks=np.arange(-reach, reach + STEP / 2, STEP).round(1)))
        arrays = components._asdict() | {"weights": scores.weights, "root": scores.root}
        model.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
        if len(examples):
            model.put_on_scale(examples, unseen[folds >= 0])
        else:
            model._choose_landmarks(rows["digest"].to_numpy(), unseen.round(1), unseen)
        return model

    def put_on_scale(self, examples: Examples, scores: np.ndarray | None = None) -> None:
        """Take the scale of these labelled images. No weight changes."""
        if scores is None:
            scores = self.scores(self.features(examples.inputs, examples.rows))[0]
        labels = examples.labels
        self.card = self.card.with_changes(
            calibration=Calibration.of(scores, labels, np.array(self.card.population)),
            grades=examples.grades,
            has_scale=True,
            **self.label_fields(labels),
        )
        self._choose_landmarks(examples.images, labels, scores)

    def scores(self, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the mean and the variance of each image's score, before any calibration."""
        return self._posterior(self._components().standardise(features), self.card.own_variance)

    def outcomes(self, inputs: Inputs, rows: np.ndarray) -> Outcomes:
        mean, variance = self.scores(self.features(inputs, rows))
        values = self.card.on_scale(mean)[:, None]
        return Outcomes(values, np.zeros_like(values), doubt=np.sqrt(variance))

    def compare(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Return the relations' probabilities [3] for the encoder's features [1, D]."""
        difference = (x - y) / self._components().scale
        mean, variance = self._posterior(difference, 2 * self.card.own_variance)
        return probabilities(mean, self.card.threshold, variance)[0]

    def against_landmarks(self, features: np.ndarray) -> np.ndarray:
        """Return each image's relation to each landmark, one-hot [N, M, 3]."""
        order = Order(scale="arithmetic", tau=max(self.card.threshold, STEP))
        landmarks = [score for *_, score in self.card.landmarks]
        return np.eye(len(Relation))[order.relation(self.scores(features)[0], landmarks)]

    def comparisons(self, inputs: Inputs, outcomes: Outcomes) -> np.ndarray:
        return self.against_landmarks(np.asarray(inputs.data))

    def _components(self) -> Components:
        return Components(*(self.get_buffer(name).cpu().numpy() for name in Components._fields))

    def _posterior(self, standard: np.ndarray, own: float) -> tuple[np.ndarray, np.ndarray]:
        x = standard @ self._components().axes.T
        rest = np.maximum((standard**2).sum(1) - (x**2).sum(1), 0)
        known = ((x @ self.root.cpu().numpy()) ** 2).sum(1)
        mean = x.astype(float) @ self.weights.cpu().numpy()
        return mean, known + self.card.rest_variance * rest + own

    def _choose_landmarks(
        self, digests: np.ndarray, labels: np.ndarray, scores: np.ndarray
    ) -> None:
        """At labels across the range, keep the images whose scores fit their label best."""
        distinct, errors = np.unique(labels), np.abs(self.card.on_scale(scores) - labels)
        levels = np.quantile(distinct, np.linspace(0, 1, LEVELS), method="nearest")
        best = np.argsort(errors, kind="stable")
        chosen = [i for level in np.unique(levels) for i in best[labels[best] == level][:PER_LEVEL]]
        landmarks = [(digests[i], labels[i], scores[i]) for i in chosen]
        self.card = self.card.with_changes(landmarks=landmarks)


def _votes(examples: Examples, settings: ScoreSettings) -> Votes:
    """Return the comparisons among the training images, and those that their labels imply."""
    votes = votes_among(examples.table)
    if settings.train_on_labels or "votes" not in examples.table:
        random = np.random.default_rng(int(torch.randint(2**31, ())))
        labels = examples.table["label"].to_numpy(float)
        votes = votes.joined(votes_from_labels(labels, settings.label_rounds, random))
    if not len(votes.first):
        raise UserError("No comparison is left between two training images")
    return votes
