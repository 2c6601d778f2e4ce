"""What turns the sentences' word embeddings R [C, L, D] into ordered ones."""

import torch
from torch import Tensor, nn

REACH = 0.1  # Attention starts by falling off by a factor of e over this share of the ranks.


def rank_encoding(count: int, width: int) -> Tensor:
    """Return sinusoids [C, 1, D] of each rank's place, from a quarter of a period to four.

    Attention knows no order, and the digits of 29 and 30 do not show that they are neighbours.
    """
    frequencies = 2 * torch.pi * torch.logspace(-2, 2, width, base=2)
    phases = torch.arange(width) % 2 * torch.pi / 2
    return 2**0.5 * (torch.linspace(0, 1, count)[:, None, None] * frequencies + phases).sin()


class RankFormer(nn.Module):
    """FFN(MSA(LN(R) + rank encoding)), where attention runs across the ranks at each position."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        # It takes the first axis for the sequence, and the second for the batch.
        self.attention = nn.MultiheadAttention(width, 8 if width % 8 == 0 else 1)
        self.ffn = feed_forward(width, width)

    def forward(self, words: Tensor) -> Tensor:
        x = self.norm(words) + rank_encoding(len(words), words.shape[-1]).to(words)
        # Untrained attention would give every rank the same mean, so near ranks get a head start.
        places = torch.linspace(0, 1 / REACH, len(words)).to(words)
        nearness = -(places[:, None] - places).abs()
        return self.ffn(self.attention(x, x, x, need_weights=False, attn_mask=nearness)[0])


class EqualMlp(nn.Module):
    """An MLP with RankFormer's input and parameter count, but no attention across ranks."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm, self.ffn = nn.LayerNorm(width), feed_forward(width, 3 * width)

    def forward(self, words: Tensor) -> Tensor:
        return self.ffn(self.norm(words) + rank_encoding(len(words), words.shape[-1]).to(words))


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
