"""Integer matrix products through `torch.ops.onednn`, which is not a public interface of PyTorch.

No other module uses those operators. If they are missing or wrong, encoders stay in floats.
"""

from functools import cache

import torch
from torch import Tensor

from orderlearn.core.hardware import largest_int8_input
from orderlearn.core.progress import note


class Int8Matrix:
    """An int8 matrix [M, N] with a scale for each row."""

    def __init__(self, weight: Tensor, scales: Tensor) -> None:
        self.packed = torch.ops.onednn.qlinear_prepack(weight, None)
        self.scales = scales
        self.zeros = torch.zeros(len(weight), dtype=torch.long)

    def times(self, q: Tensor) -> Tensor:
        """Multiply uint8 vectors [..., N] by the matrix, giving floats [..., M]."""
        weights = self.packed, self.scales, self.zeros
        return torch.ops.onednn.qlinear_pointwise(
            q, 1.0, 0, *weights, None, 1.0, 0, torch.float32, "none", [], ""
        )


def check() -> None:
    """Raise an error unless the operators give the exact product of the largest numbers in use."""
    random, largest = torch.Generator(), largest_int8_input()
    weight = torch.randint(-127, 128, (32, 64), generator=random, dtype=torch.int8)
    q = torch.randint(largest + 1, (2, 5, 64), generator=random, dtype=torch.uint8)
    weight[0], q[0, 0], scales = 127, largest, torch.linspace(0.5, 2, 32)
    exact = (q.double() @ weight.double().T * scales).float()
    found = Int8Matrix(weight, scales).times(q)
    if found.shape != exact.shape or not torch.allclose(found, exact):
        raise ArithmeticError("the product is wrong")


@cache
def is_usable() -> bool:
    try:
        check()
    except Exception:  # A private operator can change in any way.
        note(f"The int8 operators of torch {torch.__version__} do not work here; using floats")
        return False
    return True
