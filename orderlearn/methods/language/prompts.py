"""Rank prompts: a sentence for each rank, in which some word embeddings are learnt."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from orderlearn.core.errors import UserError
from orderlearn.methods.language.rankformer import EqualMlp, RankFormer, interpolation_weights
from orderlearn.methods.language.settings import PromptSettings
from orderlearn.methods.language.short_tower import ShortTower
from orderlearn.methods.language.tower import TextTower

ALL = slice(None)


class Prompts(nn.Module):
    """The context prompts, which all ranks share, and then each rank's sentence as it is."""

    def __init__(self, tower: TextTower, names: Sequence[str], settings: PromptSettings) -> None:
        super().__init__()
        context = "" if settings.ablation == "no_context" else settings.context
        texts = [f"{context} {settings.template.replace('{}', name)}".strip() for name in names]
        self.tower, self.sentences = tower, tower.read(texts)
        self.in_context = tower.read([context]).words[0]
        self.context = nn.Parameter(self.sentences.embeddings[0, self.in_context])
        self.short: ShortTower | None = None

    def embeddings(self) -> Tensor:
        embeddings = self.sentences.embeddings.clone()
        embeddings[:, self.in_context] = self.context
        return embeddings

    def forward(self, ranks: Tensor | slice = ALL) -> Tensor:
        """Return the rank features r [C, D], or those of some ranks."""
        embeddings = self.embeddings()[ranks]
        if self.short:
            return self.short(embeddings, ranks)
        return self.tower(self.sentences.ids[ranks], embeddings)

    def shorten(self, count: int | None) -> None:
        """From now on, pass only `count` tokens through each block of a SigLIP tower."""
        model, words = self.tower.model, self.sentences.words.any(0)
        if count and model.config.model_type == "siglip":
            self.short = ShortTower(model.text_model, self.embeddings().detach(), words, count)


class MixedPrompts(Prompts):
    """L2RCLIP: R′ = (1 − α)R + α·RankFormer(R)."""

    def __init__(self, tower: TextTower, names: Sequence[str], settings: PromptSettings) -> None:
        super().__init__(tower, names, settings)
        kind = EqualMlp if settings.ablation == "mlp" else RankFormer
        self.mixer, self.alpha = kind(self.context.shape[1]).to(self.context), settings.alpha

    def embeddings(self) -> Tensor:
        embeddings, words = super().embeddings(), self.sentences.words & ~self.in_context
        span = words.any(0)
        before = embeddings[:, span]
        after = (1 - self.alpha) * before + self.alpha * self.mixer(before)
        # The end mark of a shorter sentence falls in this span, and must not be changed.
        embeddings[:, span] = torch.where(words[:, span, None], after, before)
        return embeddings


class InterpolatedPrompts(Prompts):
    """OrdinalCLIP: the rank is one token, whose embedding lies between a few learnt ones."""

    def __init__(self, tower: TextTower, names: Sequence[str], settings: PromptSettings) -> None:
        super().__init__(tower, ["x"] * len(names), settings)
        self.slot = self.sentences.ids[0] != Prompts(tower, ["y"], settings).sentences.ids[0]
        if not self.slot.any():
            raise UserError(f"The tokenizer finds no rank in the template {settings.template!r}")
        places = np.linspace(0, len(names) - 1, settings.bases).round().astype(int)
        starts = tower.read([names[place] for place in places])
        sums = (starts.embeddings * starts.words[..., None]).sum(1)
        self.bases = nn.Parameter(sums / starts.words.sum(1, keepdim=True).clamp_min(1))
        weights = interpolation_weights(len(names), settings.bases, settings.interpolation)
        self.weights = weights.to(self.bases)

    def embeddings(self) -> Tensor:
        embeddings = super().embeddings()
        embeddings[:, self.slot] = (self.weights @ self.bases)[:, None].to(embeddings)
        return embeddings


def check_distinct(tower: TextTower, names: Sequence[str]) -> None:
    """Refuse ranks whose names the tokenizer turns into the same tokens."""
    seen: dict[tuple[int, ...], int] = {}
    for place, ids in enumerate(tower.read(names).ids.tolist()):
        if (first := seen.setdefault(tuple(ids), place)) != place:
            raise UserError(
                f"To the tokenizer, the ranks {names[first]!r} and {names[place]!r} read alike. "
                "Name them in plain words, or pick another method."
            )
