"""A baseline's network: one whole model for each chain, as in the paper's Table 3."""

from functools import partial

import numpy as np
import torch
from torch import nn

from orderlearn.core.errors import UserError
from orderlearn.core.hardware import device
from orderlearn.methods.baselines.dex import Dex
from orderlearn.methods.baselines.estimator import Estimator
from orderlearn.methods.baselines.gol import GeometricOrder
from orderlearn.methods.baselines.mean_variance import MeanVariance
from orderlearn.methods.baselines.mwr import MovingWindow
from orderlearn.methods.baselines.or_cnn import OrCnn
from orderlearn.methods.baselines.settings import BaselineSettings
from orderlearn.models.card import Card
from orderlearn.models.outcomes import Outcomes
from orderlearn.training.examples import Examples
from orderlearn.training.inputs import Inputs
from orderlearn.training.loop import minimise
from orderlearn.training.ranker import Ranker, new_card

BASELINES: dict[str, type[Estimator]] = {
    "mv": MeanVariance,
    "dex": Dex,
    "or_cnn": OrCnn,
    "mwr": MovingWindow,
    "gol": GeometricOrder,
}


class BaselineNetwork(Ranker):
    def __init__(self, card: Card) -> None:
        super().__init__(card)
        self.estimators = [BASELINES[card.method](card) for _ in card.chains]
        self.chains = nn.ModuleList(self.estimators)

    @torch.no_grad()
    def outcomes(self, inputs: Inputs, rows: np.ndarray) -> Outcomes:
        classes = [own.predict(own.extractor.extract(inputs, rows)) for own in self.estimators]
        return Outcomes.of_classes(torch.stack(classes, 1).cpu().numpy(), self.card.ranks)


def train_baseline(examples: Examples, settings: BaselineSettings) -> BaselineNetwork:
    card = new_card(settings.method, examples, settings.head)
    card = card.but(chains_by=settings.chains, **settings.estimation(len(examples)))
    if card.window:
        card = card.but(window=card.window.fitted_to(examples.labels))
    network = BaselineNetwork(card).to(device())
    for chain, estimator in enumerate(network.estimators):
        own = examples[examples.chains == chain]
        if card.neighbours and len(estimator.classes(own).unique()) < 2:
            raise UserError(f"{card.method} needs two ranks in the chain {card.chains[chain]}")
        estimator.extractor.standardise_on(own.inputs, own.rows)
        minimise(partial(estimator.loss, own), estimator, len(own), settings)
        with torch.no_grad():
            estimator.finish(own)
    return network
