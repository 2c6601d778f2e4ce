"""The training loop that every method uses."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils import deterministic

from orderlearn.core.errors import UserError
from orderlearn.core.progress import progress
from orderlearn.training.checkpoints import checkpointed
from orderlearn.training.parallel import replicated, share_buffers
from orderlearn.training.settings import Schedule


def seed_everything(seed: int) -> None:
    """All randomness in training comes from torch's generator."""
    torch.manual_seed(seed)
    torch.backends.cudnn.deterministic = True


@contextmanager
def repeatable() -> Iterator[None]:
    """On several threads or a GPU, some operators would add in an order that varies."""
    mode = torch.get_deterministic_debug_mode()
    torch.set_deterministic_debug_mode("warn")
    # That mode also fills new tensors with NaN, which is slow and which nothing here needs.
    deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
    try:
        yield
    finally:
        torch.set_deterministic_debug_mode(mode)


def minimise(
    loss_of: Callable[[np.ndarray], Tensor], network: nn.Module, count: int, schedule: Schedule
) -> None:
    """Run AdamW on batches of indices below `count`."""
    trainer = Trainer(network.train(), schedule, schedule.steps(count))
    for batch in checkpointed(batches(count, schedule), trainer):
        trainer.step(partial(loss_of, batch))
    network.eval()


class Trainer:
    """Takes a known number of AdamW steps, and holds the state that a checkpoint saves."""

    def __init__(self, network: nn.Module, schedule: Schedule, steps: int) -> None:
        self.network, self.schedule, self.steps, self.done = network, schedule, steps, 0
        self.evaluate = replicated(network)
        self.optimiser = torch.optim.AdamW(
            network.parameters(), schedule.lr, weight_decay=schedule.weight_decay, fused=True
        )

    def step(self, loss_of: Callable[[], Tensor]) -> None:
        loss = self.evaluate(loss_of)
        if not loss.isfinite():
            raise UserError(f"The loss became {loss.item()} at step {self.done}. Try a lower lr.")
        if self.schedule.one_cycle:
            share = one_cycle((self.done + 0.5) / self.steps)
            self.optimiser.param_groups[0]["lr"] = self.schedule.lr * share
        self.optimiser.zero_grad()
        loss.backward()
        self.optimiser.step()
        self.done += 1
        if self.done == self.steps:
            self._finish()

    def _finish(self) -> None:
        share_buffers(self.network)
        # No loss is computed after the last step, so its result is checked here.
        if not all(weight.isfinite().all() for weight in self.network.parameters()):
            raise UserError("The weights became NaN at the last step. Try a lower lr.")

    def state_dict(self) -> dict[str, Any]:
        weights, moments = self.network.state_dict(), self.optimiser.state_dict()
        return {"done": self.done, "weights": weights, "moments": moments}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.done = state["done"]
        self.network.load_state_dict(state["weights"])
        self.optimiser.load_state_dict(state["moments"])


def one_cycle(done: float, warm_up: float = 0.1) -> float:
    """The share of the peak learning rate: a linear rise, then a cosine down to zero."""
    if done < warm_up:
        return done / warm_up
    return (1 + math.cos(math.pi * (done - warm_up) / (1 - warm_up))) / 2


def batches(count: int, schedule: Schedule) -> Iterable[np.ndarray]:
    size, steps = min(schedule.batch, count), schedule.steps(count)
    # The batches have their own generator, so a resumed loop can skip some without using torch's.
    random = np.random.default_rng(int(torch.randint(2**62, ())))

    def endless() -> Iterator[np.ndarray]:
        while True:
            yield from random.permutation(count)[: count - count % size].reshape(-1, size)

    return progress(islice(endless(), steps), "Training", steps)
