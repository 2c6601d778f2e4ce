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
from orderlearn.order.median_line import MedianLine, held_out_medians
from orderlearn.order.ranks import label_at, nearest_rank, place_of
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
    ridge = fitted.regressor
    return {"centres": len(ridge.centres), "bands": ridge.edges, "curve": fitted.curve}


def outcomes_of(card: Card, outputs: np.ndarray) -> Outcomes:
    """Calibrate the ridge's outputs."""
    if card.grading:
        return _of_probabilities(card, card.grading(outputs))
    return _of_places(card, card.line(outputs[:, 0]) if card.line else outputs[:, 0])


def calibrated(
    card: Card, outputs: np.ndarray, labels: np.ndarray, subjects: np.ndarray
) -> tuple[Card, Outcomes]:
    """Fit a calibration to held-out outputs. Their outcomes come from one that did not see them."""
    if card.levels:
        places = nearest_rank(labels, np.array(card.levels))
        card = card.with_changes(grading=Grading.fit(outputs, places, subjects, card.balanced))
        return card, _of_probabilities(card, cross_fitted(outputs, places, subjects, card.balanced))
    means, places = outputs[:, 0], place_of(labels, card.ranks)
    if (medians := held_out_medians(means, places, subjects)) is None:
        return card, _of_places(card, means)
    return card.with_changes(line=MedianLine.fit(means, places)), _of_places(card, medians)


def calibrate_on(
    model: Method, examples: Examples, outputs: np.ndarray, subjects: np.ndarray
) -> None:
    """Give the model its calibration and cross-validation, from the outputs that are not NaN."""
    known = ~np.isnan(outputs[:, 0])
    model.card, found = calibrated(
        model.card, outputs[known], examples.labels[known], subjects[known]
    )
    model.cross_validated = CrossValidated(examples.rows[known], found)


def _of_probabilities(card: Card, probabilities: np.ndarray) -> Outcomes:
    return _of_scores(probabilities @ card.levels)._replace(probabilities=probabilities)


def _of_places(card: Card, places: np.ndarray) -> Outcomes:
    return _of_scores(label_at(places, card.ranks))


def _of_scores(scores: np.ndarray) -> Outcomes:
    return Outcomes(scores[:, None], np.zeros((len(scores), 1)), scores=scores)
