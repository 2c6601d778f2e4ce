"""The one training loop."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np
import torch
from torch import Tensor, nn

from orderlearn.core.errors import UserError
from orderlearn.core.progress import progress
from orderlearn.training.settings import Schedule


def seed_everything(seed: int) -> None:
    """All randomness in training comes from torch's generator."""
    torch.manual_seed(seed)
    torch.backends.cudnn.deterministic = True


def minimise(
    loss_of: Callable[[np.ndarray], Tensor], network: nn.Module, count: int, schedule: Schedule
) -> None:
    """Run AdamW on batches of indices below `count`."""
    descent = Descent(network, schedule, schedule.steps(count))
    network.train()
    for batch in batches(count, schedule):
        descent.step(loss_of(batch))
    network.eval()


class Descent:
    """AdamW, for a known number of steps."""

    def __init__(self, network: nn.Module, schedule: Schedule, steps: int) -> None:
        self.schedule, self.steps, self.done = schedule, steps, 0
        self.optimiser = torch.optim.AdamW(
            network.parameters(), schedule.lr, weight_decay=schedule.weight_decay, fused=True
        )

    def step(self, loss: Tensor) -> None:
        if not loss.isfinite():
            raise UserError(f"The loss became {loss.item()} at step {self.done}. Try a lower lr.")
        if self.schedule.one_cycle:
            share = one_cycle((self.done + 0.5) / self.steps)
            self.optimiser.param_groups[0]["lr"] = self.schedule.lr * share
        self.optimiser.zero_grad()
        loss.backward()
        self.optimiser.step()
        self.done += 1


def one_cycle(done: float, warm_up: float = 0.1) -> float:
    """The share of the peak learning rate: a linear rise, then a cosine down to zero."""
    if done < warm_up:
        return done / warm_up
    return (1 + math.cos(math.pi * (done - warm_up) / (1 - warm_up))) / 2


def batches(count: int, schedule: Schedule) -> Iterable[np.ndarray]:
    size, steps = min(schedule.batch, count), schedule.steps(count)

    def endless() -> Iterator[np.ndarray]:
        while True:
            yield from torch.randperm(count)[: count - count % size].view(-1, size).numpy()

    return progress(islice(endless(), steps), "Training", steps)
