"""MWR with its local regressors, each of which knows one of five overlapping ranges of ranks."""

import numpy as np
import torch
from torch import Tensor, nn

from orderlearn.methods.baselines.mwr import MovingWindow, WindowCard
from orderlearn.models.outcomes import Outcomes
from orderlearn.training.examples import Examples
from orderlearn.training.inputs import Inputs
from orderlearn.training.settings import Schedule

RANGES = 5


def local_ranges(count: int) -> Tensor:
    """Return which of `count` classes each range holds. Neighbours overlap by half.

    >>> [row.nonzero().flatten().tolist() for row in local_ranges(7)]
    [[0, 1, 2], [1, 2, 3], [2, 3, 4], [3, 4, 5], [4, 5, 6]]
    """
    edges, classes = torch.linspace(0, count - 1, RANGES + 2), torch.arange(count)
    return (edges[:-2, None].floor() <= classes) & (classes <= edges[2:, None].ceil())


class LocalWindows(MovingWindow):
    """The global regressor, whose estimate the local ones then refine."""

    label = "MWR (local)"
    ranges: Tensor

    def __init__(self, card: WindowCard) -> None:
        super().__init__(card)
        self.register_buffer("ranges", local_ranges(len(card.ranks)), persistent=False)
        self.regressors = [MovingWindow(card) for _ in range(RANGES)]
        self.local = nn.ModuleList(self.regressors)

    def learn(self, examples: Examples, schedule: Schedule) -> None:
        whole = MovingWindow(self.card).to(self.positions.device)
        whole.extractor.load_state_dict(self.extractor.state_dict())
        whole.learn(examples, schedule)
        self.load_state_dict(whole.state_dict(), strict=False)
        classes = self.classes(examples)
        for regressor, held in zip(self.regressors, self.ranges, strict=True):
            # A range has few images, so its regressor starts from the global one.
            regressor.load_state_dict(whole.state_dict())
            near = self._within_reach(held)[classes]
            if len(classes[near].unique()) > 1:
                gentler = schedule.with_changes(lr=schedule.lr / 10)
                regressor.learn(examples[near.cpu().numpy()], gentler)
        self.eval()

    def _within_reach(self, held: Tensor) -> Tensor:
        """Widen a range by two windows, because an estimate in it can be of an image outside."""
        gaps = (self.positions[:, None] - self.positions[held]).abs().amin(1)
        return gaps <= 2 * self.tau

    @torch.no_grad()
    def outcomes(self, inputs: Inputs, rows: np.ndarray) -> Outcomes:
        features = [regressor.extractor.extract(inputs, rows) for regressor in self.regressors]

        def locate(classes: Tensor) -> Tensor:
            """Average the estimates of the regressors whose range holds the last estimate."""
            pairs = zip(self.regressors, features, strict=True)
            positions = torch.stack([regressor.locate(x, classes) for regressor, x in pairs])
            held = self.ranges[:, classes]
            return (positions * held).sum(0) / held.sum(0)

        classes = self.move_window(self.predict(self.extractor.extract(inputs, rows)), locate)
        return Outcomes.of_classes(classes[:, None].cpu().numpy(), self.card.ranks)
