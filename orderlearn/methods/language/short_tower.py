"""SigLIP's text tower, shortened to the few tokens that matter while prompts are tuned.

SigLIP pads every sentence to 64 tokens, and the padding cannot be cut: the first block copies the
words into a few of its positions, and the later blocks read them there. Most positions hardly
affect the result, though. So each block works on the tokens that matter most, and the others keep
the states that they had before training. On the untrained prompts, that is exact.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import normalize, scaled_dot_product_attention

PROBES = 4  # So many sentences show which tokens matter.
NUDGE = 0.1  # They are moved by this share of their embeddings' spread.


class ShortTower:
    def __init__(self, model: Any, embeddings: Tensor, words: Tensor, count: int) -> None:
        """Take the untrained `embeddings` [C, L, D], whose positions `words` [L] will be learnt."""
        self.model, self.blocks = model, model.encoder.layers
        # These are the positions that go into each block, and then the one that the head reads.
        inner = self._influence(embeddings, words)[1:-1].topk(min(count, len(words))).indices
        self.live = [words.nonzero()[:, 0], *inner, inner.new_tensor([len(words) - 1])]
        with torch.no_grad():
            self.before = [
                (x[:, after], *self._keys_and_values(block, x))
                for block, x, after in zip(
                    self.blocks, self._states(embeddings), self.live[1:], strict=False
                )
            ]

    def __call__(self, embeddings: Tensor, ranks: Tensor | slice) -> Tensor:
        """Return the unit features of these ranks' sentences, from their present embeddings."""
        x = self._positioned(embeddings)[:, self.live[0]]
        for depth, block in enumerate(self.blocks):
            live, after = self.live[depth : depth + 2]
            residual, *cached = (part[ranks] for part in self.before[depth])
            pairs = zip(cached, self._keys_and_values(block, x), strict=True)
            keys, values = (old.to(new).index_copy(1, live, new) for old, new in pairs)
            staying, source = (after[:, None] == live).nonzero().T
            x = self._update(block, residual.index_copy(1, staying, x[:, source]), keys, values)
        return self._features(x)

    def _influence(self, embeddings: Tensor, words: Tensor) -> Tensor:
        """Return how much of a change in the words passes through each token, as [depth, L]."""
        start = embeddings[torch.linspace(0, len(embeddings) - 1, PROBES).long()]
        noise = torch.randn(start.shape, generator=torch.Generator()).to(start)
        moved = start.roll(1, 0) + NUDGE * start[:, words].std() * noise * words[:, None]
        with torch.no_grad():
            old = self._states(start)
        new = self._states(moved.requires_grad_())
        change = self._features(new[-1]) - self._features(old[-1])
        gradients = torch.autograd.grad(change.square().sum(), new)
        shares = [(g * (a - b)).sum(2) for g, a, b in zip(gradients, new, old, strict=True)]
        return torch.stack(shares).abs().sum(1).detach()

    def _states(self, embeddings: Tensor) -> list[Tensor]:
        """Return all the tokens before the first block, and after each."""
        states = [x := self._positioned(embeddings)]
        for block in self.blocks:
            states.append(x := self._update(block, x, *self._keys_and_values(block, x)))
        return states

    def _positioned(self, embeddings: Tensor) -> Tensor:
        return embeddings + self.model.embeddings.position_embedding.weight[: embeddings.shape[1]]

    def _features(self, x: Tensor) -> Tensor:
        return normalize(self.model.head(self.model.final_layer_norm(x[:, -1])).float())

    @staticmethod
    def _keys_and_values(block: Any, x: Tensor) -> tuple[Tensor, Tensor]:
        x = block.layer_norm1(x)
        return block.self_attn.k_proj(x), block.self_attn.v_proj(x)

    @staticmethod
    def _update(block: Any, x: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        """Pass the tokens x through a block, where they attend to all the keys and values."""
        attention = block.self_attn
        parts = attention.q_proj(block.layer_norm1(x)), keys, values
        heads = (part.unflatten(2, (attention.num_heads, -1)).transpose(1, 2) for part in parts)
        x = x + attention.out_proj(scaled_dot_product_attention(*heads).transpose(1, 2).flatten(2))
        return x + block.mlp(block.layer_norm2(x))
