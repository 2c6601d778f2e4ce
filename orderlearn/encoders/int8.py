"""Linear layers in 8-bit integers, for CPUs that multiply those faster."""

import torch
from torch import Tensor, nn


class Int8Linear(nn.Module):
    """One scale per output and one range per token, so no image depends on its batch-mates."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        self.scales = weight.abs().amax(1).clamp_min(1e-12) / 127
        rounded = (weight / self.scales[:, None]).round()
        self.packed = torch.ops.onednn.qlinear_prepack(rounded.to(torch.int8), None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.row_sums = rounded.sum(1) * self.scales
        self.bias = torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach()

    def forward(self, x: Tensor) -> Tensor:
        # x ≈ low + step·q, so Wx + b ≈ step·Wq + low·W1 + b.
        low = x.amin(-1, keepdim=True)
        step = (x.amax(-1, keepdim=True) - low).clamp_min(1e-12) / 255
        # Casting truncates, hence the half step. It is vectorised only by way of int16.
        q = (x - (low - step / 2)).mul_(1 / step).to(torch.int16).to(torch.uint8)
        y = torch.ops.onednn.qlinear_pointwise(
            q, 1.0, 0, self.packed, self.scales, self.zeros, None, 1.0, 0, x.dtype, "none", [], ""
        )
        return torch.addcmul(self.bias, y, step, out=y).addcmul_(low, self.row_sums)


def quantize(network: nn.Module) -> None:
    """Replace, in place, the linear layers of the network's repeated blocks."""
    for blocks in [module for module in network.modules() if isinstance(module, nn.ModuleList)]:
        for parent in list(blocks.modules()):
            for name, child in list(parent.named_children()):
                if type(child) is nn.Linear:
                    setattr(parent, name, Int8Linear(child))
