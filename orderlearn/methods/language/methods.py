"""Zero-shot, OrdinalCLIP, L2RCLIP-I and L2RCLIP, which differ in their prompts and training."""

from collections.abc import Sequence
from typing import Any, ClassVar

import torch
from torch import Tensor

from orderlearn.core.errors import UserError
from orderlearn.core.hardware import device
from orderlearn.encoders.settings import SIGLIP, EncoderSettings
from orderlearn.methods.language import train
from orderlearn.methods.language.network import LanguageNetwork
from orderlearn.methods.language.prompts import (
    InterpolatedPrompts,
    MixedPrompts,
    Prompts,
    check_distinct,
)
from orderlearn.methods.language.settings import PromptSettings
from orderlearn.methods.language.tower import TextTower
from orderlearn.methods.language.words import rank_words
from orderlearn.methods.method import Method, Task
from orderlearn.order.ordinality import ordinality_scores
from orderlearn.order.ranks import nearest_rank, ranks_of
from orderlearn.training.examples import Examples


class LanguageMethod(LanguageNetwork):
    settings_type = PromptSettings
    prompts_type: ClassVar[type[Prompts]] = Prompts
    takes_prior: ClassVar[bool] = False

    def learn(
        self, prompts: Prompts, examples: Examples, classes: Tensor, settings: PromptSettings
    ) -> None:
        """Store the rank features, in fp32 because they differ by little. Subclasses also train."""
        with torch.no_grad():
            self.rank_features = prompts()

    @classmethod
    def fit(cls, examples: Examples, settings: PromptSettings) -> Method:
        ranks = ranks_of(examples.labels)
        tower = _text_encoder(examples.inputs.preprocessing.encoder, settings)
        model = cls(cls.new_card(examples, settings, projection=tower.projection.T.shape)).to(
            device()
        )
        model.projection.load_state_dict({"weight": tower.projection})
        model.scale = tower.scale
        model.extractor.standardise_on(examples.inputs, examples.rows)
        prompts = cls.create_prompts(tower, rank_words(ranks.tolist(), examples.grades), settings)
        classes = torch.as_tensor(nearest_rank(examples.labels, ranks), device=device())
        if cls.takes_prior if settings.prior is None else settings.prior:
            counts = classes.bincount(minlength=len(ranks)).clamp_min(1)
            model.card = model.card.with_changes(log_prior=(counts / counts.sum()).log().tolist())
        model.learn(prompts, examples, classes, settings)
        scores = ordinality_scores(model.rank_features.cpu().numpy())
        model.card = model.card.with_changes(ordinality=scores)
        return model.eval()

    @classmethod
    def create_prompts(
        cls, tower: TextTower, names: Sequence[str], settings: PromptSettings
    ) -> Prompts:
        check_distinct(tower, names)
        kind = Prompts if settings.ablation == "no_rankformer" else cls.prompts_type
        return kind(tower, names, settings)

    @classmethod
    def choose_settings(cls, task: Task, options: dict[str, Any]) -> dict[str, Any]:
        """The prompts are tried now, so that a bad one is refused before the images are read."""
        if not (task.are_ages or "template" in options):
            raise UserError('These labels need a sentence, such as --template "a {} apple."')
        settings = PromptSettings.parse(options := super().choose_settings(task, options))
        names = rank_words(ranks_of(task.labels).tolist(), task.grades)
        cls.create_prompts(_text_encoder(task.encoder, settings), names, settings)
        return options


class ZeroShot(LanguageMethod):
    label = "Zero-shot"
    default_encoder = SIGLIP  # Without training, it reads ages better than SigLIP 2.


class OrdinalClip(LanguageMethod):
    label = "OrdinalCLIP"
    prompts_type = InterpolatedPrompts

    def learn(
        self, prompts: Prompts, examples: Examples, classes: Tensor, settings: PromptSettings
    ) -> None:
        train.one_stage(self, prompts, examples, classes, settings)
        super().learn(prompts, examples, classes, settings)


class L2rclip(LanguageMethod):
    label = "L2RCLIP"
    prompts_type: ClassVar[type[Prompts]] = MixedPrompts
    # The contrastive loss counts each rank as often as it occurs in a batch. The similarities that
    # it trains therefore leave the prior out, and the estimate has to put it back.
    takes_prior = True

    def learn(
        self, prompts: Prompts, examples: Examples, classes: Tensor, settings: PromptSettings
    ) -> None:
        train.stage_1(self, prompts, examples, classes, settings)
        super().learn(prompts, examples, classes, settings)
        train.stage_2(self, examples, classes, settings)


class L2rclipI(L2rclip):
    label = "L2RCLIP-I"
    prompts_type = InterpolatedPrompts


def _text_encoder(encoder: EncoderSettings, settings: PromptSettings) -> TextTower:
    return TextTower(encoder.encoder, settings.tokens, encoder.revision)
