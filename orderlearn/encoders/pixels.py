"""Crops as an encoder's input."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from torch import Tensor

from orderlearn.core.hardware import device
from orderlearn.data.images.crops import decode_crop
from orderlearn.encoders.settings import EncoderSettings

MOST_THREADS = 8  # More would only wait for Python's global lock.


def to_pixels(crops: Sequence[bytes], size: int) -> Tensor:
    """Decode crops to uint8 [B, 3, size, size]."""
    pixels = np.empty((len(crops), size, size, 3), np.uint8)

    def decode(places: np.ndarray) -> None:
        for place in places:
            pixels[place] = np.asarray(decode_crop(crops[place], size))

    # A GPU encodes images many times faster than one core can decode them.
    threads = min(torch.get_num_threads(), MOST_THREADS) if device().type != "cpu" else 1
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(decode, np.array_split(np.arange(len(crops)), threads)))
    return torch.from_numpy(pixels).permute(0, 3, 1, 2)


def centre_pixels(crops: Sequence[bytes], settings: EncoderSettings) -> Tensor:
    """Decode crops, and cut off the margin that training leaves for random crops."""
    inner = slice(settings.margin // 2, settings.margin // 2 + settings.size)
    return to_pixels(crops, settings.size + settings.margin)[:, :, inner, inner]
