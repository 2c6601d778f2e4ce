"""Kernel ridge regression as a method. It is the control that any other has to beat."""

from typing import Any

import numpy as np
from pydantic import Field

from orderlearn.core.errors import UserError
from orderlearn.core.hardware import device
from orderlearn.methods.method import Method, Task
from orderlearn.methods.ridge.regressor import Fitted, Regressor, fit_ridge
from orderlearn.models.card import Card
from orderlearn.models.outcomes import CrossValidated, Outcomes
from orderlearn.order.grading import Grading, cross_fitted
from orderlearn.order.ranks import label_at, nearest_rank
from orderlearn.training.examples import Examples
from orderlearn.training.inputs import Inputs
from orderlearn.training.settings import MethodSettings

NEEDS_FEATURES = "A ridge reads a frozen encoder, and cannot train it end to end"


class RidgeSettings(MethodSettings):
    chains: None = None
    most: int = Field(4096, ge=10)  # The ridge is fitted on at most so many images.


class Ridge(Method):
    label, settings_type, validates_itself = "Kernel ridge", RidgeSettings, True

    def __init__(self, card: Card) -> None:
        super().__init__(card)
        self.ridge = Regressor.of(card)

    @classmethod
    def choose_settings(cls, task: Task, options: dict[str, Any]) -> dict[str, Any]:
        if task.encoder.trained:
            raise UserError(NEEDS_FEATURES)
        return super().choose_settings(task, options)

    @classmethod
    def fit(cls, examples: Examples, settings: RidgeSettings) -> "Ridge":
        if examples.inputs.are_pixels:
            raise UserError(NEEDS_FEATURES)
        fitted = fit_ridge(examples, settings.most)
        model = cls(cls.new_card(examples, settings, **ridge_fields(fitted)))
        model.ridge = fitted.regressor
        calibrate_on(model, examples, fitted.held_out, fitted.subjects)
        return model.to(device())

    def outcomes(self, inputs: Inputs, rows: np.ndarray) -> Outcomes:
        return outcomes_of(self.card, self.ridge.outputs(inputs, rows))


def ridge_fields(fitted: Fitted) -> dict[str, Any]:
    return {"centres": len(fitted.regressor.centres), "curve": fitted.curve}


def outcomes_of(
    card: Card, outputs: np.ndarray, probabilities: np.ndarray | None = None
) -> Outcomes:
    """Turn the ridge's outputs into scores and, for grades, probabilities."""
    if probabilities is None:
        probabilities = card.grading(outputs) if card.grading else np.zeros(0)
    scores = probabilities @ card.levels if card.levels else label_at(outputs[:, 0], card.ranks)
    types = np.zeros((len(scores), 1))
    return Outcomes(scores[:, None], types, scores=scores, probabilities=probabilities)


def held_out_outcomes(
    card: Card, outputs: np.ndarray, labels: np.ndarray, subjects: np.ndarray
) -> Outcomes:
    if not card.levels:
        return outcomes_of(card, outputs)
    places = nearest_rank(labels, np.array(card.levels))
    return outcomes_of(card, outputs, cross_fitted(outputs, places, subjects, card.balanced))


def calibrate_on(
    model: Method, examples: Examples, outputs: np.ndarray, subjects: np.ndarray
) -> None:
    """Give the model its grading and its cross-validation, from the outputs that are not NaN."""
    card, known = model.card, ~np.isnan(outputs[:, 0])
    outputs, labels = outputs[known], examples.labels[known]
    found = held_out_outcomes(card, outputs, labels, subjects[known])
    model.cross_validated = CrossValidated(examples.rows[known], found)
    if card.levels:
        grading = Grading.fit(outputs, nearest_rank(labels, np.array(card.levels)), card.balanced)
        model.card = card.with_changes(grading=grading)
