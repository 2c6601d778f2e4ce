"""Linear layers in 8-bit integers, which CPUs multiply faster than floats."""

from collections.abc import Mapping
from contextlib import ExitStack

import torch
from torch import Tensor, nn

from orderlearn.core.hardware import largest_int8_input
from orderlearn.encoders import onednn

MAX_ERROR = 0.08  # The limit on a layer's error, relative to its output's spread over the tokens.
DEEP = 6  # A network with so many blocks gains little from rounding its first.


class Int8Linear(nn.Module):
    """Uses a scale per output and a range per token, so results do not depend on the batch."""

    def __init__(self, rounded: Tensor, scales: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.matrix = onednn.Int8Matrix(rounded, scales)
        self.row_sums = self.matrix.times(torch.ones_like(rounded[:1], dtype=torch.uint8))[0]
        self.bias, self.steps = bias, largest_int8_input() - 1  # Rounding `zero` up may take one.

    def forward(self, x: Tensor) -> Tensor:
        # x ≈ step·(q − zero), so Wx + b ≈ step·(Wq − zero·W1) + b.
        low = x.amin(-1, keepdim=True)
        step = (x.amax(-1, keepdim=True) - low).clamp_min(1e-12) / self.steps
        # After a GELU most inputs are nearly 0. If 0 were not a whole number of steps, they would
        # all be rounded the same way, and their errors would add up.
        zero = (-low / step).ceil()
        # Casting truncates, so half a step is added. torch vectorises the cast only through int16.
        q = (x * (1 / step)).add_(zero + 0.5).to(torch.int16).to(torch.uint8)
        y = self.matrix.times(q).addcmul_(zero, self.row_sums, value=-1)
        return torch.addcmul(self.bias, y, step, out=y)


@torch.no_grad()
def round_layer(linear: nn.Linear) -> tuple[Tensor, Tensor, Tensor]:
    """Return a layer's matrix in int8, the scale of each row, and the bias."""
    scales = linear.weight.abs().amax(1).clamp_min(1e-12) / 127
    bias = torch.zeros_like(scales) if linear.bias is None else linear.bias.clone()
    return (linear.weight / scales[:, None]).round_().to(torch.int8), scales, bias


@torch.no_grad()
def rounded_layers(network: nn.Module, probe: Tensor) -> dict[str, Tensor]:
    """Round the linear layers of the network's repeated blocks, as `quantize` takes them.

    A few activations can be so large that 8 bits round the others away. Any `probe` image reveals
    such layers, and they are left out.
    """
    names = {module: name for name, module in network.named_modules()}
    found: dict[str, Tensor] = {}

    def try_rounding(linear: nn.Linear, inputs: tuple[Tensor], exact: Tensor) -> None:
        x, exact = inputs[0].flatten(0, -2), exact.flatten(0, -2)
        layer = round_layer(linear)
        spread = (exact - exact.median(0).values).norm(dim=1)
        if ((Int8Linear(*layer)(x) - exact).norm(dim=1) / spread).mean() < MAX_ERROR:
            found.update(zip(_keys(names[linear]), layer, strict=True))

    lists = [module for module in names if isinstance(module, nn.ModuleList)]
    # The first block's errors grow through all the others. With 7-bit inputs, they would be half of
    # a deep network's whole error.
    coarse = largest_int8_input() < 255
    blocks = [block for own in lists for block in list(own)[int(coarse and len(own) >= DEEP) :]]
    linears = {inner for block in blocks for inner in block.modules() if type(inner) is nn.Linear}
    with ExitStack() as hooks:
        for linear in linears:
            hooks.enter_context(linear.register_forward_hook(try_rounding))
        network(probe)
    return found


def quantize(network: nn.Module, layers: Mapping[str, Tensor]) -> None:
    """Replace these layers in place. The network cannot be trained afterwards."""
    for name, _ in list(network.named_modules()):
        if _keys(name)[0] in layers:
            network.set_submodule(name, Int8Linear(*(layers[key] for key in _keys(name))))


def round_in_place(network: nn.Module, layers: Mapping[str, Tensor]) -> None:
    """Give these layers their rounded weights, but keep them in floats."""
    for name, module in network.named_modules():
        if _keys(name)[0] in layers:
            rounded, scales, _ = (layers[key] for key in _keys(name))
            module.weight = nn.Parameter(rounded * scales[:, None])


def _keys(name: str) -> list[str]:
    return [f"{name}/{part}" for part in ("rounded", "scales", "bias")]
