"""What turns the sentences' word embeddings R [C, L, D] into ordered ones."""

import torch
from torch import Tensor, nn


class RankFormer(nn.Module):
    """FFN(MSA(LN(R))), where attention runs across the ranks at each token position."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        # It takes the first axis for the sequence, and the second for the batch.
        self.attention = nn.MultiheadAttention(width, 8 if width % 8 == 0 else 1)
        self.ffn = feed_forward(width, width)

    def forward(self, words: Tensor) -> Tensor:
        x = self.norm(words)
        return self.ffn(self.attention(x, x, x, need_weights=False)[0])


def equal_mlp(width: int) -> nn.Module:
    """RankFormer's 6·D² weights, with no way from one rank to another."""
    return nn.Sequential(nn.LayerNorm(width), feed_forward(width, 3 * width))


def feed_forward(width: int, hidden: int) -> nn.Module:
    last = nn.Linear(hidden, width)
    # Training then starts from the words' own meaning.
    nn.init.zeros_(last.weight)
    nn.init.zeros_(last.bias)
    return nn.Sequential(nn.Linear(width, hidden), nn.GELU(), last)


def interpolation_weights(ranks: int, bases: int, kind: str) -> Tensor:
    """OrdinalCLIP's weights [C, M] of each base embedding in each rank's.

    >>> interpolation_weights(3, 2, "linear").tolist()
    [[1.0, 0.0], [0.5, 0.5], [0.0, 1.0]]
    """
    distances = (torch.arange(ranks)[:, None] - torch.linspace(0, ranks - 1, bases)).abs()
    weights = 1 - distances / (ranks - 1) if kind == "linear" else 1 / (distances + 1e-5)
    return weights / weights.sum(1, keepdim=True)
