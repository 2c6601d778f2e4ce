"""A small network with random weights, which needs no download."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import adaptive_avg_pool2d

from orderlearn.encoders.base import Encoder
from orderlearn.encoders.settings import EncoderSettings


class SmallEncoder(Encoder):
    def __init__(self, settings: EncoderSettings) -> None:
        super().__init__([0.5] * 3, [0.25] * 3)
        self.depths = settings.depths
        self.blocks = nn.ModuleList()
        # Saved models depend on these weights, and NumPy guarantees that this stream never changes.
        random = np.random.RandomState(0)
        for before, after in pairwise([3, 16, 32, 48, 64]):
            convolution = nn.Conv2d(before, after, 3, stride=2, padding=1, bias=False)
            weight = random.normal(0, (2 / (9 * before)) ** 0.5, convolution.weight.shape)
            convolution.weight = nn.Parameter(torch.from_numpy(weight).float())
            self.blocks.append(nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU()))

    def pooled(self, x: Tensor) -> list[Tensor]:
        maps = [x := block(x) for block in self.blocks]
        # Random filters are only informative together with their position, so a 2×2 grid is kept.
        return [adaptive_avg_pool2d(map_, 2).flatten(1) for map_ in maps[-self.depths :]]
