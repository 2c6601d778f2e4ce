"""The base class of the baselines: an extractor with a head that gives the rank itself."""

from functools import partial
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from orderlearn.core.errors import UserError
from orderlearn.core.hardware import device
from orderlearn.methods.method import Method
from orderlearn.models.card import Card
from orderlearn.models.outcomes import Outcomes
from orderlearn.training.examples import Examples
from orderlearn.training.extractor import Extractor
from orderlearn.training.inputs import Inputs
from orderlearn.training.loop import minimise
from orderlearn.training.settings import MethodSettings, Schedule, Training


class Baseline(Method):
    """A subclass adds its head, `loss` and `predict`."""

    settings_type: ClassVar[type[MethodSettings]] = Training

    def __init__(self, card: Card) -> None:
        super().__init__(card)
        self.ranks = np.array(card.ranks)
        self.extractor = Extractor(card)

    def loss(self, examples: Examples, batch: np.ndarray) -> Tensor:
        """Return the loss of the examples at the indices `batch`."""
        raise NotImplementedError

    def predict(self, features: Tensor) -> Tensor:
        """Estimate each image's index among the ranks, which need not be a whole number."""
        raise NotImplementedError

    def finish(self, examples: Examples) -> None:
        """After training, store whatever `predict` needs of the training set."""

    @classmethod
    def own_fields(cls, examples: Examples, settings: Any) -> dict[str, Any]:
        """Return the values of the fields that `card_type` adds to `Card`."""
        return {}

    def classes(self, examples: Examples) -> Tensor:
        """Return each example's index among the ranks."""
        return torch.as_tensor(self.card.classes(examples.labels), device=device())

    def learn(self, examples: Examples, schedule: Schedule) -> None:
        """Train this network from its present weights."""
        minimise(partial(self.loss, examples), self, len(examples), schedule)
        with torch.no_grad():
            self.finish(examples)

    @classmethod
    def fit(cls, examples: Examples, settings: Training) -> Method:
        card = cls.new_card(examples, settings, **cls.own_fields(examples, settings))
        model = cls.from_card(card).to(device())
        for chain, part in enumerate(model.parts if isinstance(model, PerChain) else [model]):
            own = examples[examples.chains == chain]
            if len(part.classes(own).unique()) < 2:
                raise UserError(f"{cls.label} needs two ranks in the chain {card.chains[chain]}")
            part.extractor.standardise_on(own.inputs, own.rows)
            part.learn(own, settings)
        return model

    @classmethod
    def from_card(cls, card: Card) -> "Baseline | PerChain":
        return cls(card) if len(card.chains) == 1 else PerChain(card, cls)

    @torch.no_grad()
    def outcomes(self, inputs: Inputs, rows: np.ndarray) -> Outcomes:
        classes = self.predict(self.extractor.extract(inputs, rows))
        return Outcomes.of_classes(classes[:, None].cpu().numpy(), self.card.ranks)


class PerChain(Method):
    """A separate model for each chain, as the paper's Table 3 gives the baselines."""

    def __init__(self, card: Card, baseline: type[Baseline]) -> None:
        super().__init__(card)
        self.parts = [baseline(card) for _ in card.chains]
        self.chains = nn.ModuleList(self.parts)

    def outcomes(self, inputs: Inputs, rows: np.ndarray) -> Outcomes:
        values = np.hstack([part.outcomes(inputs, rows).values for part in self.parts])
        return Outcomes(values, np.zeros_like(values))
