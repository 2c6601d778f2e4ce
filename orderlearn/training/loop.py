"""The one training loop."""

import math
from collections.abc import Callable, Iterator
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
    size = min(schedule.batch, count)
    steps = max(schedule.epochs * (count // size), schedule.min_steps)
    optimiser = torch.optim.AdamW(
        network.parameters(), schedule.lr, weight_decay=schedule.weight_decay, fused=True
    )
    network.train()
    for step, batch in enumerate(progress(islice(batches(count, size), steps), "Training", steps)):
        if schedule.one_cycle:
            optimiser.param_groups[0]["lr"] = schedule.lr * one_cycle((step + 0.5) / steps)
        loss = loss_of(batch)
        if not loss.isfinite():
            raise UserError(f"The loss became {loss.item()} at step {step}. Try a lower lr.")
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    network.eval()


def one_cycle(done: float, warm_up: float = 0.1) -> float:
    """The share of the peak learning rate: a linear rise, then a cosine down to zero."""
    if done < warm_up:
        return done / warm_up
    return (1 + math.cos(math.pi * (done - warm_up) / (1 - warm_up))) / 2


def batches(count: int, size: int) -> Iterator[np.ndarray]:
    while True:
        yield from torch.randperm(count)[: count - count % size].view(-1, size).numpy()
