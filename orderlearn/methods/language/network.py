"""The image side of a language-driven method, with the rank features that it is compared with."""

from functools import partial
from typing import Literal

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn.functional import normalize

from orderlearn.methods.baselines.dex import expectation
from orderlearn.methods.method import Method
from orderlearn.models.card import Card
from orderlearn.models.outcomes import Outcomes
from orderlearn.training.extractor import Extractor, in_batches
from orderlearn.training.inputs import Inputs


class LanguageCard(Card):
    projection: tuple[int, int]  # the widths of the pooled image features and of the shared space
    ordinality: dict[str, float] = Field({})  # of the rank features, overall and by window
    log_prior: tuple[float, ...] = ()  # of each rank, if the logits take it
    stage: Literal[1, 2] = 2  # With 1, the adapter is left out, as it is before stage 2.


class LanguageNetwork(Method):
    """A model stores its rank features, so it needs no text encoder to predict."""

    card_type = LanguageCard
    rank_features: Tensor
    scale: Tensor

    def __init__(self, card: LanguageCard) -> None:
        super().__init__(card)
        pooled, shared = card.projection
        self.extractor = Extractor(card)
        self.projection = nn.Linear(pooled, shared, bias=False)
        # The adapter starts at zero, so training starts from the pretrained image features.
        self.adapter = nn.Linear(self.extractor.width, shared) if card.head.width else None
        for parameter in self.adapter.parameters() if self.adapter else ():
            nn.init.zeros_(parameter)
        # An adapter on cached features can do all that the projection could. If it alone is
        # trained, the model of stage 1 stays within the finished one.
        self.keeps_stage_1 = self.adapter is not None and self.extractor.encoder is None
        self.projection.requires_grad_(not self.keeps_stage_1)
        self.register_buffer("rank_features", torch.zeros(len(card.ranks), shared))
        self.register_buffer("scale", torch.ones(()))

    def forward(self, x: Tensor, stage: int = 2) -> Tensor:
        """Return the unit image features v."""
        features = self.extractor.encode(x)
        # An encoder's pooled output is the last of its features.
        v = normalize(self.projection(features[:, -self.projection.in_features :]))
        if self.adapter is None or stage == 1:
            return v
        return normalize(v + self.adapter(self.extractor.reduce(features)) / v.shape[1] ** 0.5)

    def logits(self, v: Tensor, r: Tensor) -> Tensor:
        return self.scale * v @ r.T + v.new_tensor(self.card.log_prior or 0)

    def extract(self, inputs: Inputs, rows: np.ndarray, stage: int = 2) -> Tensor:
        network = partial(self.eval(), stage=stage)
        return in_batches(network, inputs, rows, self.projection.out_features)

    def outcomes(self, inputs: Inputs, rows: np.ndarray) -> Outcomes:
        def after(stage: int) -> Outcomes:
            logits = self.logits(self.extract(inputs, rows, stage), self.rank_features)
            return Outcomes.of_classes(expectation(logits)[:, None].cpu().numpy(), self.card.ranks)

        found = after(self.card.stage)
        return found._replace(stage_1=after(1).values) if self.keeps_stage_1 else found
