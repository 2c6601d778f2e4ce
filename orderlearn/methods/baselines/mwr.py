"""MWR's global regressor (Shin, Lee and Kim 2022): where between two references does an image lie?

A rank's *position* is the rank itself, its logarithm or its quantile, as the scale says.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from orderlearn.methods.baselines.baseline import Baseline
from orderlearn.methods.baselines.neighbours import NeighbourCard, Neighbours, NeighbourSettings
from orderlearn.methods.method import Task
from orderlearn.order.defaults import choose_order
from orderlearn.order.relations import Order
from orderlearn.training.examples import Examples
from orderlearn.training.extractor import mlp

ITERATIONS = 10
# The zones of an input: far below a window, around its low end, inside, around its top, far above.
ZONE_EDGES, ZONE_SHARES = (-1.5, -0.5, 0.5, 1.5), (0.1, 0.2, 0.4, 0.2, 0.1)
# These limit the search for a window's best pair, which would otherwise take cubic time.
CANDIDATES, JUDGES = 16, 256


def positions_of(ranks: np.ndarray, order: Order) -> np.ndarray:
    if order.scale != "geometric":
        return order.positions(ranks)
    return np.log(np.maximum(ranks, ranks[1] / 2) if ranks[0] == 0 else ranks)  # 0 has no logarithm


def rho_rank(position: Tensor, low: Tensor, high: Tensor) -> Tensor:
    """ρ before it is clipped: −1 at the low reference and 1 at the high one."""
    return (position - (low + high) / 2) / ((high - low) / 2)


def windows(positions: Tensor, occupied: Tensor, tau: float) -> Tensor:
    """For each class, the two occupied classes [C, 2] nearest to τ below and above it."""
    offsets = positions[occupied] - positions[:, None]
    # Where a side has no class, the window ends at the outermost that there is.
    low = (offsets + tau).abs().masked_fill(offsets >= 0, torch.inf).argmin(1)
    high = (offsets - tau).abs().masked_fill(offsets <= 0, torch.inf).argmin(1)
    high = torch.where((offsets > 0).any(1), high, len(occupied) - 1)
    low = low.clamp_max(len(occupied) - 2)
    return occupied[torch.stack([low, high.maximum(low + 1)], 1)]


def regression_loss(estimates: Tensor, rho: Tensor) -> Tensor:
    """The squared error against the clipped ρ. Each zone has a fixed share of the weight."""
    zones = torch.bucketize(rho, torch.tensor(ZONE_EDGES).to(rho))
    shares = torch.tensor(ZONE_SHARES).to(rho)
    weights = (shares / zones.flatten().bincount(minlength=len(shares)))[zones]
    return (weights * (estimates - rho.clamp(-1, 1)).square()).sum() / weights.sum()


class WindowSettings(NeighbourSettings):
    window: Order = Order()


class WindowCard(NeighbourCard):
    window: Order


class MovingWindow(Baseline):
    label, settings_type, card_type = "MWR (global)", WindowSettings, WindowCard
    positions: Tensor
    pairs: Tensor

    def __init__(self, card: WindowCard) -> None:
        super().__init__(card)
        self.tau, width, hidden = card.window.tau, self.extractor.width, card.head.hidden
        positions = positions_of(self.ranks, card.window)
        self.register_buffer("positions", torch.tensor(positions - positions[0]).float(), False)
        # The first layer is linear in the three features, so each is multiplied once, not per pair.
        self.input, self.window = nn.Linear(width, hidden[0]), nn.Linear(2 * width, hidden[0])
        self.rest = mlp([*hidden, 1])
        self.neighbours = Neighbours(card.neighbours)
        # Each class's two references, as rows of the neighbours.
        self.register_buffer("pairs", torch.zeros(len(self.ranks), 2, dtype=torch.long))

    @classmethod
    def choose_settings(cls, task: Task, options: dict[str, Any]) -> dict[str, Any]:
        scale, tau = options.pop("scale", None), options.pop("tau", None)
        window = choose_order(task.labels, task.are_ages, scale, tau)
        return {"window": window} | super().choose_settings(task, options)

    @classmethod
    def own_fields(cls, examples: Examples, settings: WindowSettings) -> dict[str, Any]:
        window = settings.window.fitted_to(examples.labels)
        return {"window": window, "neighbours": settings.neighbours or 5}

    def forward(self, x: Tensor, pairs: Tensor) -> Tensor:
        """ρ̂ of features x [..., D] between references [..., 2, D]. The two broadcast."""
        return self.rest((self.input(x) + self.window(pairs.flatten(-2))).relu()).tanh()[..., 0]

    def loss(self, examples: Examples, batch: np.ndarray) -> Tensor:
        """Compare each image of the batch with a random reference pair for each image's window."""
        classes = self.classes(examples)
        ends = windows(self.positions, classes.unique(), self.tau)[classes[batch]]
        sizes, by_class = classes.bincount(), classes.argsort(stable=True)
        draws = (torch.rand(ends.shape).to(ends.device) * sizes[ends]).long()
        references = by_class[(sizes.cumsum(0) - sizes)[ends] + draws].flatten().cpu().numpy()
        features = self.extractor(examples[np.concatenate([batch, references])].augmented())
        x, pairs = features[: len(batch)], features[len(batch) :].unflatten(0, (-1, 2))
        rho = rho_rank(self.positions[classes[batch], None], *self.positions[ends].T)
        return regression_loss(self(x[:, None], pairs), rho)

    def finish(self, examples: Examples) -> None:
        """Give each window its pair of least training error."""
        features = self.extractor.extract(examples.inputs, examples.rows)
        classes = self.classes(examples)
        self.neighbours.features, self.neighbours.classes = features, classes
        shuffled = torch.randperm(len(classes)).to(classes)
        for rank, ends in enumerate(windows(self.positions, classes.unique(), self.tau)):
            sides = (shuffled[classes[shuffled] == end][:CANDIDATES] for end in ends)
            pairs = torch.cartesian_prod(*sides)
            rho = rho_rank(self.positions[classes], *self.positions[ends])
            judges = shuffled[rho[shuffled].abs() <= ZONE_EDGES[-1]][:JUDGES]
            errors = self(features[judges, None], features[pairs]) - rho[judges, None].clamp(-1, 1)
            self.pairs[rank] = pairs[errors.abs().mean(0).argmin()]

    def predict(self, features: Tensor) -> Tensor:
        start = self.neighbours(features).round().long()
        return self.move_window(start, partial(self.locate, features))

    def locate(self, features: Tensor, classes: Tensor) -> Tensor:
        """Estimate each image's position from the window around its entry of `classes`."""
        pairs = self.pairs[classes]
        low, high = self.positions[self.neighbours.classes[pairs]].T
        return (low + high) / 2 + self(features, self.neighbours.features[pairs]) * (high - low) / 2

    def move_window(self, classes: Tensor, locate: Callable[[Tensor], Tensor]) -> Tensor:
        """Centre each window on its last estimate, until the estimates stand still."""
        for _ in range(ITERATIONS):
            classes, before = (locate(classes)[:, None] - self.positions).abs().argmin(1), classes
            if classes.equal(before):
                break
        return classes
