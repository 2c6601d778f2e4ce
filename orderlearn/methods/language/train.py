"""The training loops: L2RCLIP's two stages, and OrdinalCLIP's single one."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from torch import Tensor
from torch.nn.functional import cross_entropy

from orderlearn.core.hardware import autocast
from orderlearn.core.progress import batched
from orderlearn.methods.language import losses
from orderlearn.methods.language.network import LanguageNetwork
from orderlearn.methods.language.prompts import Prompts
from orderlearn.methods.language.settings import PromptSettings
from orderlearn.training.checkpoints import checkpointed
from orderlearn.training.examples import Examples
from orderlearn.training.loop import Trainer, batches, minimise
from orderlearn.training.settings import Schedule


def stage_1(
    network: LanguageNetwork,
    prompts: Prompts,
    examples: Examples,
    classes: Tensor,
    settings: PromptSettings,
) -> None:
    """Train the prompts against fixed image features."""
    features = network.extract(examples.inputs, examples.rows)
    cop_weight = 0 if settings.ablation == "no_cop" else settings.cop_weight

    def learn(batch: np.ndarray, r: Tensor) -> None:
        v, y = features[batch], classes[batch]
        contrastive = losses.asymmetric_contrastive_loss(v, r[y], y, network.scale)
        cop = losses.text_cop_loss(v, r[y], y)
        (settings.contrastive_weight * contrastive + cop_weight * cop).backward()

    tune_prompts(prompts, learn, len(examples), settings.prompt_schedule, settings)


def stage_2(
    network: LanguageNetwork, examples: Examples, classes: Tensor, settings: PromptSettings
) -> None:
    """Train the image side against fixed rank features."""

    def loss_of(batch: np.ndarray) -> Tensor:
        v, r, y = network(examples[batch].augmented()), network.rank_features, classes[batch]
        loss = cross_entropy(network.logits(v, r), y)
        return loss if settings.ablation == "no_cop" else loss + losses.image_cop_loss(v, r, y)

    minimise(loss_of, network, len(examples), settings)


def one_stage(
    network: LanguageNetwork,
    prompts: Prompts,
    examples: Examples,
    classes: Tensor,
    settings: PromptSettings,
) -> None:
    """Train the prompts and the image side together."""
    trainer = Trainer(network.train(), settings, settings.steps(len(examples)))

    def learn(batch: np.ndarray, r: Tensor) -> None:
        x, y = examples[batch].augmented(), classes[batch]
        trainer.step(lambda: losses.ordinalclip_loss(network.logits(network(x), r), y))

    tune_prompts(prompts, learn, len(examples), settings, settings, trainer)


def tune_prompts(
    prompts: Prompts,
    learn: Callable[[np.ndarray, Tensor], None],
    count: int,
    schedule: Schedule,
    settings: PromptSettings,
    *also_trained: Trainer,
) -> None:
    """Train the prompts. `learn` adds one batch's gradient to the rank features that it is given.

    The text encoder is the slow part, so it runs once for many batches.
    """
    steps = schedule.steps(count)
    every = math.ceil(steps / (settings.tower_steps or steps))
    trainer = Trainer(prompts, settings.prompt_schedule, math.ceil(steps / every))

    def loss_of(group: list[np.ndarray]) -> Tensor:
        with autocast():
            r = prompts()
        held = r.detach().requires_grad_()
        for batch in group:
            learn(batch, held)
        assert held.grad is not None
        return (r * held.grad).sum() / len(group)

    for group in checkpointed(batched(batches(count, schedule), every), trainer, *also_trained):
        trainer.step(partial(loss_of, group))
