"""Training under torchrun.

Each process encodes its share of a batch, and all then compute the loss of the whole batch. So no
pair is lost, and the result is one process's, but for rounding and batch normalisation.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, distributed, nn
from torch.nn.parallel import DistributedDataParallel

from orderlearn.core.processes import process_count, process_number


def encoded_by_all(encoder: nn.Module, pixels: Tensor) -> Tensor:
    """The features of all processes' shares, in order."""
    if process_count() == 1:
        return encoder(pixels)
    # An encoder's dropout must not put the processes' generators out of step.
    with torch.random.fork_rng([pixels.device] if pixels.is_cuda else []):
        torch.manual_seed(int(torch.randint(2**62, ())) + process_number())
        own = encoder(pixels)
    shares: list[Any] = [None] * process_count()
    distributed.all_gather_object(shares, own.detach().cpu())
    shares[process_number()] = own
    if own.requires_grad:
        # The shares' gradients must add up, and DistributedDataParallel takes their mean.
        own.register_hook(lambda gradient: gradient * process_count())
    return torch.cat([share.to(own.device) for share in shares])


class _Objective(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, loss: Callable[[], Tensor]) -> Tensor:
        return loss()


def replicated(network: nn.Module) -> nn.Module:
    """Evaluates a loss so that its backward pass gives every process the same gradients."""
    if process_count() == 1:
        return _Objective(network)
    return DistributedDataParallel(_Objective(network), find_unused_parameters=True)


def share_buffers(network: nn.Module) -> None:
    """Each process has batch statistics of its own, and the first one's are saved."""
    if process_count() > 1:
        for buffer in network.buffers():
            distributed.broadcast(buffer, 0)
