"""The training loops: L2RCLIP's two stages, and OrdinalCLIP's single one.

The text tower is the slow part, so it runs once for a group of batches.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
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
    """Train the prompts against fixed image features.

    The losses need only the sentences of a batch's own ranks. So an update can take the images of
    a few ranks, and leave the other sentences out of the tower.
    """
    features = network.extract(examples.inputs, examples.rows)
    cop_weight = 0 if settings.ablation == "no_cop" else settings.cop_weight

    def batch_loss(batch: Tensor, ranks: Tensor, r: Tensor) -> Tensor:
        v, y = features[batch], classes[batch]
        t = r[torch.searchsorted(ranks, y)]
        contrastive = losses.asymmetric_contrastive_loss(v, t, y, network.scale)
        cop = losses.text_cop_loss(v, t, y)
        return settings.contrastive_weight * contrastive + cop_weight * cop

    def loss_of(group: list[np.ndarray]) -> Tensor:
        images = torch.as_tensor(np.concatenate(group), device=classes.device)
        present = classes[images].unique()
        ranks = present[torch.randperm(len(present))[: settings.tower_ranks]].sort().values
        images = images[torch.isin(classes[images], ranks)]
        with autocast():
            r = prompts(ranks)
        parts = images.tensor_split(max(1, len(images) // settings.batch))
        return torch.stack([batch_loss(part, ranks, r) for part in parts]).mean()

    tune_prompts(prompts, loss_of, len(examples), settings.prompt_schedule, settings)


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

    def step(batch: np.ndarray, r: Tensor) -> None:
        x, y = examples[batch].augmented(), classes[batch]
        trainer.step(lambda: losses.ordinalclip_loss(network.logits(network(x), r), y))

    def loss_of(group: list[np.ndarray]) -> Tensor:
        """Each batch trains the image side at once, and adds its gradient to the rank features."""
        with autocast():
            r = prompts()
        held = r.detach().requires_grad_()
        for batch in group:
            step(batch, held)
        assert held.grad is not None
        return (r * held.grad).sum() / len(group)

    tune_prompts(prompts, loss_of, len(examples), settings, settings, trainer)


def tune_prompts(
    prompts: Prompts,
    loss_of: Callable[[list[np.ndarray]], Tensor],
    count: int,
    schedule: Schedule,
    settings: PromptSettings,
    *also_trained: Trainer,
) -> None:
    """Update the prompts about `tower_steps` times, each time for a group of batches."""
    prompts.shorten(settings.tower_tokens)
    steps = schedule.steps(count)
    every = max(1, steps // (settings.tower_steps or steps))
    trainer = Trainer(prompts, settings.prompt_schedule, math.ceil(steps / every))
    for group in checkpointed(batched(batches(count, schedule), every), trainer, *also_trained):
        trainer.step(partial(loss_of, group))
