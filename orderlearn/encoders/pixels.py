"""Crops as an encoder's input."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor

from orderlearn.data.images.crops import decode_crop
from orderlearn.encoders.settings import EncoderSettings


def to_pixels(crops: Iterable[bytes], size: int) -> Tensor:
    """uint8 [B, 3, size, size]."""
    arrays = np.stack([np.asarray(decode_crop(crop, size)) for crop in crops])
    return torch.from_numpy(arrays).permute(0, 3, 1, 2)


def centre_pixels(crops: Iterable[bytes], settings: EncoderSettings) -> Tensor:
    inner = slice(settings.margin // 2, settings.margin // 2 + settings.size)
    return to_pixels(crops, settings.size + settings.margin)[:, :, inner, inner]
