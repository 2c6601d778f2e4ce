"""SigLIP's image tower, for inference.

transformers has this network too. This one starts seconds sooner, never reads the text tower, and
takes fewer operations. A test checks that both give the same features.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn.functional import gelu, interpolate, linear, scaled_dot_product_attention

from orderlearn.core.hardware import autocast, device, gains_from_bf16
from orderlearn.encoders.base import Encoder, pool, tapped
from orderlearn.encoders.image_tower import PREFIX, image_tower, read_config
from orderlearn.encoders.settings import EncoderSettings

EPSILON = 1e-6
# Each of the checkpoint's names on the left has the name on the right here.
RENAMED = {
    "embeddings.patch_embedding": "patches",
    "embeddings.position_embedding.weight": "positions",
    "encoder.layers": "blocks",
    "self_attn.": "",
    "attention.": "",
    "mlp.": "",
}


class Block(nn.Module):
    def __init__(self, width: int, hidden: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.layer_norm1, self.layer_norm2 = (nn.LayerNorm(width, EPSILON) for _ in range(2))
        self.qkv, self.out_proj = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.fc1, self.fc2 = nn.Linear(width, hidden), nn.Linear(hidden, width)

    def forward(self, x: Tensor, exact: bool) -> Tensor:
        qkv = self.qkv(self.layer_norm1(x)).unflatten(-1, (3, self.heads, -1))
        attend = _bf16_attention if _attends_in_bf16(exact) else scaled_dot_product_attention
        x = x + self.out_proj(attend(*qkv.permute(2, 0, 3, 1, 4)).transpose(1, 2).flatten(2))
        # The two forms of GELU differ by under 0.0005, and SigLIP's own is four times slower.
        form = "tanh" if exact else "none"
        return x + self.fc2(gelu(self.fc1(self.layer_norm2(x)), approximate=form))


class AttentionPool(nn.Module):
    """One learnt query attends to all the tokens."""

    def __init__(self, width: int, hidden: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.probe = nn.Parameter(torch.empty(1, 1, width))
        self.in_proj_weight = nn.Parameter(torch.empty(3 * width, width))
        self.in_proj_bias = nn.Parameter(torch.empty(3 * width))
        self.out_proj, self.layernorm = nn.Linear(width, width), nn.LayerNorm(width, EPSILON)
        self.fc1, self.fc2 = nn.Linear(width, hidden), nn.Linear(hidden, width)

    def forward(self, x: Tensor) -> Tensor:
        # With a single query, the projections can be applied to it and to the weighted mean of the
        # tokens, and need not be applied to every token.
        to_query, to_key, to_value = self.in_proj_weight.chunk(3)
        query_bias, _, value_bias = self.in_proj_bias.chunk(3)
        query = linear(self.probe[0, 0], to_query, query_bias).unflatten(0, (self.heads, 1, -1))
        keys = (query @ to_key.unflatten(0, (self.heads, -1)))[:, 0] / query.shape[-1] ** 0.5
        means = (keys @ x.mT).softmax(-1) @ x  # [B, heads, D]
        values = means.transpose(0, 1) @ to_value.unflatten(0, (self.heads, -1)).mT
        pooled = self.out_proj(values.transpose(0, 1).flatten(1) + value_bias)
        return pooled + self.fc2(gelu(self.fc1(self.layernorm(pooled)), approximate="tanh"))


class SiglipEncoder(Encoder):
    def __init__(self, settings: EncoderSettings) -> None:
        super().__init__(mean=[0.5] * 3, std=[0.5] * 3)
        config = read_config(settings).get("vision_config") or {}
        self.settings = settings
        weights = _read_weights(image_tower(settings.encoder, settings.revision))
        width, _, patch, _ = weights["patches.weight"].shape
        sizes = width, len(weights["head.fc1.bias"]), config.get("num_attention_heads", 12)
        with torch.device("meta"):  # This skips drawing random weights, which takes a second.
            self.patches = nn.Conv2d(3, width, patch, patch)
            self.positions = nn.Parameter(torch.empty_like(weights["positions"]))
            count = config.get("num_hidden_layers", 12)
            self.blocks = nn.ModuleList(Block(*sizes) for _ in range(count))
            self.post_layernorm, self.head = nn.LayerNorm(width, EPSILON), AttentionPool(*sizes)
        self.load_state_dict(weights, assign=True)

    def states(self, x: Tensor) -> Iterator[Tensor]:
        """Yield the tokens [B, N, D] before the first block, and after each."""
        x = self.patches(x).float()
        side = round(len(self.positions) ** 0.5)
        grid = self.positions.T.unflatten(1, (side, side))[None]
        if grid.shape[2:] != x.shape[2:]:
            grid = interpolate(grid, x.shape[2:], mode="bicubic")
        yield (x := (x + grid).flatten(2).mT.contiguous())
        for block in self.blocks:
            yield (x := block(x, exact=not self.settings.int8))

    def pooled(self, x: Tensor) -> list[Tensor]:
        states = list(self.states(x))
        with autocast(False):
            pooled = self.head(self.post_layernorm(states[-1]))
        return [*pool(tapped(states, self.settings.depths), self.settings), pooled]


def _read_weights(path: Path) -> Mapping[str, Tensor]:
    weights = {}
    with safe_open(path, "pt") as file:
        for key in file.keys():  # noqa: SIM118
            if (name := key.removeprefix(PREFIX)) != key and "position_ids" not in key:
                for theirs, ours in RENAMED.items():
                    name = name.replace(theirs, ours)
                weights[name] = file.get_tensor(key).float()
    # One product gives the queries, keys and values, so that its input is quantized only once.
    for name in [name for name in weights if ".q_proj." in name]:
        parts = [weights.pop(name.replace(".q_", f".{letter}_")) for letter in "qkv"]
        weights[name.replace("q_proj", "qkv")] = torch.cat(parts)
    return weights


def _attends_in_bf16(exact: bool) -> bool:
    return not exact and device().type == "cpu" and gains_from_bf16()


def _bf16_attention(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
    """On a CPU and short inputs, this is twice as fast as torch's own attention."""
    scaled = q * q.shape[-1] ** -0.5
    q, k, v = (x.to(torch.bfloat16, memory_format=torch.contiguous_format) for x in (scaled, k, v))
    return ((q @ k.mT).softmax(-1) @ v).float()
