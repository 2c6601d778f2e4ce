"""Random crops, flips and colour jitter, for an encoder that is trained."""

import torch
from torch import Tensor

DRAWS = 6  # `augment` needs so many random values for each image.
JITTER = 0.1


def augment(pixels: Tensor, size: int, draws: Tensor) -> Tensor:
    """Turn uint8 [B, 3, H, H] into floats [B, 3, size, size], by the random `draws` [B, DRAWS]."""
    corners = (draws[:, :2] * (pixels.shape[-1] - size + 1)).long().tolist()
    pairs = zip(pixels, corners, strict=True)
    crops = torch.stack([image[:, y : y + size, x : x + size] for image, (y, x) in pairs])
    flip, *factors = draws[:, 2:, None, None, None].to(pixels.device).unbind(1)
    saturation, contrast, brightness = (1 + JITTER * (2 * draw - 1) for draw in factors)
    x = torch.where(flip < 0.5, crops.flip(-1), crops).float()
    x = torch.lerp(x.mean(1, keepdim=True), x, saturation)
    x = torch.lerp(x.mean((1, 2, 3), keepdim=True), x, contrast)
    return (x * brightness).clamp(0, 255)
