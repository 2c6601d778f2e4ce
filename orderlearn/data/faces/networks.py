"""MTCNN's three networks (Zhang, Zhang, Li and Qiao 2016), with the `mtcnn` package's weights."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.metadata import distribution

import joblib
import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

from orderlearn.core.hardware import device

# The window of the max-pooling after each of the first convolutions.
POOLS = {"pnet": (2,), "rnet": (3, 3), "onet": (3, 3, 2)}


class Network:
    """One of the networks. Each layer is (weight, bias, PReLU slope), each head (weight, bias)."""

    def __init__(self, name: str) -> None:
        # Importing the package would need TensorFlow.
        path = distribution("mtcnn").locate_file(f"mtcnn/assets/weights/{name}.lz4")
        arrays = [_from_keras(array).to(device()) for array in joblib.load(str(path))]
        split = len(arrays) - (6 if name == "onet" else 4)
        self.layers = [arrays[i : i + 3] for i in range(0, split, 3)]
        self.heads = [arrays[i : i + 2] for i in range(split, len(arrays), 2)]
        self.pools = POOLS[name]

    def __call__(self, pictures: Sequence[Image.Image]) -> list[Tensor]:
        """Return box offsets, landmarks (O-Net only) and the probability of a face, on the CPU."""
        pixels = torch.from_numpy(np.stack([np.asarray(picture) for picture in pictures]))
        x = (pixels.to(device()).permute(0, 3, 1, 2).float() - 127.5) / 128
        for depth, (weight, bias, slope) in enumerate(self.layers):
            x = functional.prelu(_affine(x, weight, bias), slope)
            if depth < len(self.pools):
                x = functional.max_pool2d(x, self.pools[depth], 2, ceil_mode=True)
        *regressions, logits = (_affine(x, *head).cpu() for head in self.heads)
        return [*regressions, (logits[:, 1] - logits[:, 0]).sigmoid()]


@cache
def network(name: str) -> Network:
    return Network(name)


@contextmanager
def single_threaded_torch() -> Iterator[int]:
    """Limit torch to one thread inside the block, and yield the number that it had before.

    The networks are too small to spread over cores, so it is faster to give each core a photo.
    """
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.backends.cudnn.flags(enabled=True, deterministic=True, allow_tf32=False):
            yield threads
    finally:
        torch.set_num_threads(threads)


def _affine(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    if weight.ndim == 4:
        return functional.conv2d(x, weight, bias)
    if x.ndim == 4:
        x = x.permute(0, 3, 2, 1).flatten(1)  # The weights expect (column, row, channel).
    return torch.addmm(bias, x, weight)


def _from_keras(array: np.ndarray) -> Tensor:
    tensor = torch.tensor(array, dtype=torch.float32)
    if tensor.ndim == 4:
        return tensor.permute(3, 2, 0, 1).contiguous(memory_format=torch.channels_last)
    return tensor.flatten() if tensor.ndim == 3 else tensor
