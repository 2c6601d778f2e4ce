"""Helpers for the processes that torchrun starts. A single process does not import torch here."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from orderlearn.core.errors import UserError

# The timeout is long because the other processes wait while the first hashes inputs or writes.
BARRIER_TIMEOUT = timedelta(hours=12)


def launched() -> bool:
    return "TORCHELASTIC_RUN_ID" in os.environ


def process_count() -> int:
    return int(os.environ["WORLD_SIZE"]) if launched() else 1


def process_number() -> int:
    """Return what torch calls the process's rank. In this project, "rank" means a label."""
    return int(os.environ["RANK"]) if launched() else 0


def is_first() -> bool:
    return process_number() == 0


def own_share(count: int) -> slice:
    """Return the slice of `count` items that this process handles."""
    start, stop = (count * (process_number() + i) // process_count() for i in (0, 1))
    return slice(start, stop)


@contextmanager
def process_group() -> Iterator[None]:
    if not launched():
        yield
        return
    import torch

    from orderlearn.core.hardware import device

    if device().type == "cuda":
        if int(os.environ["LOCAL_WORLD_SIZE"]) > torch.cuda.device_count():
            raise UserError("ORDERLEARN_LAUNCHER starts more processes than there are GPUs")
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    backend = "nccl" if device().type == "cuda" else "gloo"
    torch.distributed.init_process_group(backend, timeout=BARRIER_TIMEOUT)
    yield
    wait_for_all()
    torch.distributed.destroy_process_group()


def wait_for_all() -> None:
    if launched():
        import torch

        torch.distributed.barrier()
