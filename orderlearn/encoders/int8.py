"""Linear layers in 8-bit integers, for CPUs that multiply those faster."""

from contextlib import ExitStack

import torch
from torch import Tensor, nn

from orderlearn.core.hardware import gains_from_bf16
from orderlearn.encoders import onednn

MAX_ERROR = 0.08  # The limit on a layer's error, relative to its output's spread over the tokens.


class Int8Linear(nn.Module):
    """Uses a scale per output and a range per token, so results do not depend on the batch."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        self.scales = weight.abs().amax(1).clamp_min(1e-12) / 127
        rounded = (weight / self.scales[:, None]).round()
        self.matrix = onednn.Int8Matrix(rounded.to(torch.int8), self.scales)
        self.row_sums = rounded.sum(1) * self.scales
        self.bias = torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach()

    def forward(self, x: Tensor) -> Tensor:
        # x ≈ low + step·q, so Wx + b ≈ step·Wq + low·W1 + b.
        low = x.amin(-1, keepdim=True)
        step = (x.amax(-1, keepdim=True) - low).clamp_min(1e-12) / 255
        # Casting truncates, so half a step is added. torch vectorises the cast only through int16.
        q = (x - (low - step / 2)).mul_(1 / step).to(torch.int16).to(torch.uint8)
        y = self.matrix.times(q, x.dtype)
        return torch.addcmul(self.bias, y, step, out=y).addcmul_(low, self.row_sums)


class FloatLinear(nn.Module):
    """A layer that is not quantized. It runs in bf16 where that is faster, and returns fp32."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.linear = linear.bfloat16() if gains_from_bf16() else linear

    def forward(self, x: Tensor) -> Tensor:
        return self.linear(x.to(self.linear.weight.dtype)).float()


@torch.no_grad()
def quantize(network: nn.Module, probe: Tensor) -> None:
    """Replace, in place, the linear layers of the network's repeated blocks.

    A few activations can be so large that 8 bits round the others away, as in SigLIP 2's last
    blocks. Any `probe` image reveals such layers, and they stay in floating point.
    """
    faster: dict[nn.Module, nn.Module] = {}

    def choose_replacement(linear: nn.Linear, inputs: tuple[Tensor], exact: Tensor) -> None:
        rounded, exact = Int8Linear(linear), exact.flatten(0, -2)
        errors = rounded(inputs[0]).flatten(0, -2) - exact
        spread = (exact - exact.median(0).values).norm(dim=1)
        close = (errors.norm(dim=1) / spread).mean() < MAX_ERROR
        faster[linear] = rounded if close else FloatLinear(linear)

    lists = [module for module in network.modules() if isinstance(module, nn.ModuleList)]
    linears = {
        module for blocks in lists for module in blocks.modules() if type(module) is nn.Linear
    }
    with ExitStack() as hooks:
        for linear in linears:
            hooks.enter_context(linear.register_forward_hook(choose_replacement))
        network(probe)
    for parent in list(network.modules()):
        for name, child in list(parent.named_children()):
            setattr(parent, name, faster.get(child, child))
