"""The Siamese comparator (Figure 2), the type classifier, and their losses (Eq. 6 and 8)."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, linear, normalize

from orderlearn.methods.method import Method
from orderlearn.methods.order.card import OrderCard
from orderlearn.models.outcomes import Outcomes
from orderlearn.order.relations import Order, Relation
from orderlearn.training.extractor import Extractor, mean_and_std, mlp
from orderlearn.training.inputs import Inputs

INCOMPARABLE = -100  # the target that cross_entropy ignores
# At full weight, the type's loss crowds the rank out of the features that both heads share.
TYPE_WEIGHT = 0.03


class TernaryClassifier(nn.Module):
    def __init__(self, width: int, hidden: tuple[int, ...]) -> None:
        super().__init__()
        self.first = nn.Linear(2 * width, hidden[0])
        self.rest = mlp([*hidden, len(Relation)])

    def forward(self, x: Tensor, y: Tensor) -> Tensor:
        """Logits [N, 3, M] of all pairs of features x [N, D] and y [M, D]."""
        return self._pairs(*self.halves(x, y))

    @torch.no_grad()
    def log_probabilities(self, x: Tensor, y: Tensor) -> Iterator[tuple[slice, Tensor]]:
        """Log p [n, 3, M] for slices of x, each small enough to stay in the processor's cache."""
        left, right = self.halves(x, y)
        step = max(1, (2**19 if x.is_cpu else 2**26) // right.numel())
        for start in range(0, len(x), step):
            part = slice(start, start + step)
            yield part, self._pairs(left[part], right).log_softmax(1)

    def halves(self, x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
        # W[x; y] = W₁x + W₂y, so the first layer runs once per image, and not once per pair.
        left, right = self.first.weight.chunk(2, 1)
        return linear(x, left, self.first.bias), linear(y, right)

    def _pairs(self, left: Tensor, right: Tensor) -> Tensor:
        # With the three classes on the last axis, softmax would not be vectorised.
        return self.rest((left[:, None] + right).relu_()).transpose(1, 2).contiguous()


class OrderNetwork(Method):
    label, card_type = "Order learning", OrderCard
    card: OrderCard
    reference_features: Tensor

    def __init__(self, card: OrderCard) -> None:
        super().__init__(card)
        self.extractor = Extractor(card)
        self.comparator = TernaryClassifier(self.extractor.width, card.head.hidden)
        self.name_chains(card.chains)
        features = torch.zeros(len(card.references), self.extractor.width)
        self.register_buffer("reference_features", features)

    @property
    def order(self) -> Order:
        return self.card.order

    def name_chains(self, names: tuple[str, ...]) -> None:
        """Start a new type classifier, if there is more than one chain."""
        self.card = self.card.with_changes(chains=names)
        widths = [self.extractor.width, *self.card.head.hidden, len(names)]
        self.type_classifier = mlp(widths).to(self.extractor.mean) if len(names) > 1 else None

    @torch.no_grad()
    def types(self, x: Tensor) -> np.ndarray:
        if self.type_classifier is None:
            return np.zeros((len(x), 1), np.float32)
        return self.type_classifier(x).cpu().numpy()

    def outcomes(self, inputs: Inputs, rows: np.ndarray) -> Outcomes:
        return self.compared(self.extractor.extract(inputs, rows))

    def compared(self, x: Tensor) -> Outcomes:
        """Compare images, given as features [N, D], with every reference."""
        values = np.empty((len(x), len(self.reference_features), len(Relation)), np.float16)
        for part, log_p in self.comparator.log_probabilities(x, self.reference_features):
            values[part] = log_p.exp().half().transpose(1, 2).cpu().numpy()
        if self.card.posterior is None:
            return Outcomes(values, self.types(x))
        cosines = likeness(x, self.reference_features).half().cpu().numpy()
        return Outcomes(values, self.types(x), cosines)

    @torch.no_grad()
    def compare(self, x: Tensor, y: Tensor) -> np.ndarray:
        """The relations' probabilities [3] for features [1, D], averaged over both ways round."""
        forward, backward = (
            self.comparator(a, b).flatten().softmax(0) for a, b in [(x, y), (y, x)]
        )
        return ((forward + backward.flip(0)) / 2).cpu().numpy()

    def loss(
        self, x: Tensor, y: Tensor, relations: np.ndarray, chains: np.ndarray, literal: bool
    ) -> Tensor:
        """Eq. 8, ℓ = ℓ_co + ℓ_ty, for instances x in `chains` and references y."""
        loss = comparator_loss(self.comparator(x, y), torch.as_tensor(relations, device=x.device))
        if self.type_classifier is None:
            return loss
        types = torch.as_tensor(chains, device=x.device)
        weight = 1 if literal else TYPE_WEIGHT
        return loss + weight * cross_entropy(self.type_classifier(x), types)


def comparator_loss(logits: Tensor, relations: Tensor) -> Tensor:
    """Eq. 6, as a mean over the comparable pairs. Logits [N, 3, M], relations [N, M]."""
    pairs = (relations != INCOMPARABLE).sum().clamp_min(1)
    return cross_entropy(logits, relations, ignore_index=INCOMPARABLE, reduction="sum") / pairs


def likeness(x: Tensor, references: Tensor) -> Tensor:
    """Return the cosines [N, M] of features that are standardised on the references."""
    mean, std = mean_and_std(references)
    return normalize((x - mean) / std) @ normalize((references - mean) / std).T
