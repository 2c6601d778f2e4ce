"""A baseline's network: one whole model for each chain, as in the paper's Table 3."""

from functools import partial
from types import ModuleType

import numpy as np
import torch
from torch import Tensor, nn

from orderlearn.baselines import dex, mean_variance, or_cnn
from orderlearn.baselines.settings import BaselineSettings
from orderlearn.encoders.hardware import device
from orderlearn.models.card import Card
from orderlearn.models.outcomes import Outcomes
from orderlearn.order.ranks import nearest_rank
from orderlearn.training.examples import Examples
from orderlearn.training.extractor import Extractor, mlp
from orderlearn.training.inputs import Inputs
from orderlearn.training.loop import minimise
from orderlearn.training.ranker import Ranker, new_card

# Each has `outputs(ranks)`, `loss(logits, classes)` and `predict(logits)`, in units of classes.
BASELINES: dict[str, ModuleType] = {"mv": mean_variance, "dex": dex, "or_cnn": or_cnn}


class Estimator(nn.Module):
    def __init__(self, card: Card) -> None:
        super().__init__()
        self.method, self.ranks = BASELINES[card.method], np.array(card.ranks)
        self.extractor = Extractor(card)
        outputs = self.method.outputs(len(self.ranks))
        self.head = mlp([self.extractor.width, *card.head.hidden, outputs])

    def loss(self, examples: Examples, batch: np.ndarray) -> Tensor:
        x = examples[batch]
        classes = torch.as_tensor(nearest_rank(x.labels, self.ranks), device=device())
        return self.method.loss(self.head(self.extractor(x.augmented())), classes)

    @torch.no_grad()
    def estimate(self, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
        classes = self.method.predict(self.head(self.extractor.extract(inputs, rows)))
        return np.interp(classes.cpu().numpy(), np.arange(len(self.ranks)), self.ranks)


class BaselineNetwork(Ranker):
    def __init__(self, card: Card) -> None:
        super().__init__(card)
        self.estimators = [Estimator(card) for _ in card.chains]
        self.chains = nn.ModuleList(self.estimators)

    def outcomes(self, inputs: Inputs, rows: np.ndarray) -> Outcomes:
        values = np.stack([estimator.estimate(inputs, rows) for estimator in self.estimators], 1)
        return Outcomes(values, np.zeros_like(values))


def train_baseline(examples: Examples, settings: BaselineSettings) -> BaselineNetwork:
    card = new_card(settings.method, examples, settings.head).but(chains_by=settings.chains)
    network = BaselineNetwork(card).to(device())
    for chain, estimator in enumerate(network.estimators):
        own = examples[examples.chains == chain]
        estimator.extractor.standardise_on(own.inputs, own.rows)
        minimise(partial(estimator.loss, own), estimator, len(own), settings)
    return network
