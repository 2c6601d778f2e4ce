"""The default of `fit`: a comparator and a ridge, each with the share that held-out images give it.

A comparator needs thousands of images to beat a ridge on the same features. Whatever its share of
the estimate, it is the comparator that compares, explains and adapts.
"""

from typing import Any

import numpy as np
import torch

from orderlearn.core.errors import UserError
from orderlearn.core.hardware import device
from orderlearn.core.progress import note
from orderlearn.data.sampling.units import hold_out, validation_share
from orderlearn.methods.method import Method, Task
from orderlearn.methods.order.card import OrderCard
from orderlearn.methods.order.method import OrderLearning, OrderSettings
from orderlearn.methods.order.network import OrderNetwork
from orderlearn.methods.ridge.method import (
    NEEDS_FEATURES,
    RidgeSettings,
    calibrate_on,
    calibrated,
    outcomes_of,
    ridge_fields,
)
from orderlearn.methods.ridge.regressor import Regressor, fit_ridge
from orderlearn.methods.ridge.targets import targets_of
from orderlearn.models.outcomes import Outcomes
from orderlearn.order.grading import median_grade
from orderlearn.order.mc_rule import mc_estimate
from orderlearn.training.examples import Examples
from orderlearn.training.inputs import Inputs

SHARES = (0.5, 1)  # The comparator's, beside none.
FEWEST = 200  # Fewer held-out images could neither show a gain nor calibrate the result.


class OrderRidgeSettings(RidgeSettings, OrderSettings):
    method: str = "order_ridge"  # type: ignore[assignment]
    chains: None = None
    clustering: None = None


class OrderAndRidge(OrderLearning):
    label, settings_type, validates_itself = "Order learning with a ridge", OrderRidgeSettings, True

    def __init__(self, card: OrderCard) -> None:
        super().__init__(card)
        self.ridge = Regressor.of(card)

    @classmethod
    def choose_settings(cls, task: Task, options: dict[str, Any]) -> dict[str, Any]:
        if task.encoder.trained:
            raise UserError(NEEDS_FEATURES)
        if options.get("chains", 1) != 1:
            raise UserError("Chains need --method order")
        return super().choose_settings(task, options)

    @classmethod
    def fit(cls, examples: Examples, settings: Any) -> Method:
        if examples.inputs.are_pixels:
            raise UserError(NEEDS_FEATURES)
        fitted = fit_ridge(examples, settings.most)
        outputs, subjects = fitted.held_out, fitted.subjects
        rows = examples.table.dropna(subset="label").assign(unit=subjects).reset_index(drop=True)
        seed = int(torch.randint(2**31, ()))
        held = rows.index.isin(hold_out(rows, validation_share(len(rows)), seed))
        fields = ridge_fields(fitted)

        if (tested := held & ~np.isnan(outputs[:, 0])).sum() >= FEWEST:
            trial = cls._beside(OrderLearning.fit(examples[~held], settings), examples, fields)
            own = trial._outputs(
                trial.compared(trial.extractor.extract(examples.inputs, examples.rows[tested]))
            )
            labels = examples.labels[tested]
            if share := _best_share(trial.card, outputs[tested], own, labels, subjects[tested]):
                note(f"On held-out images the comparator helps, so its share is {share:.0%}")
                blended = (1 - share) * outputs[tested] + share * own
                outputs, fields["share"] = np.full_like(outputs, np.nan), share
                outputs[tested] = blended
        model = cls._beside(OrderLearning.fit(examples, settings), examples, fields)
        model.ridge = fitted.regressor.to(device())
        calibrate_on(model, examples, outputs, subjects)
        return model

    @classmethod
    def _beside(
        cls, network: Method, examples: Examples, fields: dict[str, Any]
    ) -> "OrderAndRidge":
        labelled = Method.label_fields(examples.labels)
        model = cls(network.card.with_changes(label=cls.label, **labelled, **fields))
        model.load_state_dict(network.state_dict(), strict=False)
        return model.to(device()).eval()

    def outcomes(self, inputs: Inputs, rows: np.ndarray) -> Outcomes:
        compared, outputs = super().outcomes(inputs, rows), self.ridge.outputs(inputs, rows)
        if share := self.card.share:
            outputs = (1 - share) * outputs + share * self._outputs(compared)
        return outcomes_of(self.card, outputs)._replace(values=compared.values)

    def without_ridge(self) -> OrderNetwork:
        card = self.card.with_changes(method="order", label=OrderLearning.label, centres=0, share=0)
        network = OrderLearning(card.with_changes(grading=None, line=None, bands=(), curve=()))
        network.load_state_dict(self.state_dict(), strict=False)
        network.seen, network.own_encoder = self.seen, self.own_encoder
        return network.to(device()).eval()

    def _outputs(self, compared: Outcomes) -> np.ndarray:
        """Put the score of the MC rule in the form of the ridge's outputs."""
        card, ranks, references = self.card, np.array(self.card.ranks), self.card.reference_table()
        used = references.in_use(card.rule.per_class, card.rule.total)
        scores = [
            mc_estimate(
                part.astype(float), references.labels[used], ranks, card.order, card.rule
            ).score
            for part in np.array_split(compared.values[:, used], len(compared.values) // 512 + 1)
        ]
        return targets_of(np.concatenate(scores), card.levels, ranks)


def _best_share(
    card: OrderCard, ridge: np.ndarray, own: np.ndarray, labels: np.ndarray, subjects: np.ndarray
) -> float:
    """Return the comparator's best share, if it beats the ridge alone by two standard errors."""

    def errors(share: float) -> np.ndarray:
        _, found = calibrated(card, (1 - share) * ridge + share * own, labels, subjects)
        if card.levels:
            return np.abs(np.array(card.levels)[median_grade(found.probabilities)[0]] - labels)
        return np.abs(found.scores - labels)

    alone = errors(0)
    gains = {share: alone - errors(share) for share in SHARES}
    best = max(SHARES, key=lambda share: gains[share].mean())
    return best if gains[best].mean() > 2 * gains[best].std() / len(set(subjects)) ** 0.5 else 0
