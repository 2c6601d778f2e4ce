"""The frozen text tower of a CLIP or SigLIP model, fed with embeddings in place of words."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import normalize

from orderlearn.core.errors import UserError
from orderlearn.core.hardware import device
from orderlearn.encoders.base import loading
from orderlearn.encoders.hub import CONFIG, IMAGE_ENCODER, TOKENIZER, fetch
from orderlearn.encoders.settings import may_read_text

KINDS = ("clip", "siglip")


class Sentences(NamedTuple):
    ids: Tensor  # [C, L]
    embeddings: Tensor  # [C, L, D]
    words: Tensor  # [C, L]: neither padding nor a start or end mark


class TextTower:
    def __init__(self, name: str, tokens: int | None = None, revision: str | None = None) -> None:
        self.model, self.tokenizer = _load(name, revision)
        del self.model.vision_model
        self.model.requires_grad_(False).to(device())
        self.table = self.model.text_model.embeddings.token_embedding
        self.length = self.model.config.text_config.max_position_embeddings
        self.length = min(tokens or self.length, self.length)

    @property
    def scale(self) -> Tensor:
        """The factor s that turns similarities into logits."""
        return self.model.logit_scale.exp().reshape(())

    @property
    def projection(self) -> Tensor:
        """The matrix from the pooled image features to the shared space; for SigLIP, identity."""
        layer = getattr(self.model, "visual_projection", None)
        return layer.weight if layer else torch.eye(self.model.config.vision_config.hidden_size)

    def read(self, texts: Sequence[str]) -> Sentences:
        # These models learnt from lower case, and not every tokenizer sees to that.
        texts = [text.lower() for text in texts]
        for text, ids in zip(texts, self.tokenizer(texts)["input_ids"], strict=True):
            if len(ids) > self.length:
                raise UserError(f"{text!r} takes {len(ids)} tokens, and only {self.length} fit")
        # SigLIP reads its features off the last position, so its padding counts.
        padded = self.tokenizer(texts, padding="max_length", max_length=self.length)
        ids = torch.tensor(padded["input_ids"], device=device())
        marks = set(self.tokenizer("")["input_ids"]) | {self.tokenizer.pad_token_id}
        return Sentences(ids, self.table(ids), ~torch.isin(ids, ids.new_tensor(list(marks))))

    def __call__(self, ids: Tensor, embeddings: Tensor) -> Tensor:
        """Unit features [C, D]. The ids only say where each sentence ends."""
        with self.table.register_forward_hook(lambda *_: embeddings):
            return normalize(self.model.get_text_features(input_ids=ids).pooler_output.float())


def _load(name: str, revision: str | None) -> tuple[Any, Any]:
    # transformers takes seconds to import.
    from transformers import AutoConfig, AutoTokenizer

    from orderlearn.encoders.from_transformers import read_model, read_pretrained

    with loading(f"the text encoder of {name!r}"):
        # The kind is checked first, so that the wrong model is not downloaded.
        config = may_read_text(name) and read_pretrained(
            AutoConfig, fetch(name, revision, [CONFIG])
        )
        if not config or config.model_type not in KINDS:
            raise UserError(f"Language-driven methods need a CLIP or SigLIP encoder, not {name}")
        folder = fetch(name, revision, [*TOKENIZER, *IMAGE_ENCODER])
        return read_model(folder), read_pretrained(AutoTokenizer, folder)
