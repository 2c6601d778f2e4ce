"""L2RCLIP's two stages, OrdinalCLIP's one, and zero-shot's none."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from orderlearn.core.hardware import autocast, device
from orderlearn.core.progress import batched
from orderlearn.methods.language import losses
from orderlearn.methods.language.network import LanguageNetwork
from orderlearn.methods.language.prompts import Prompts, create_prompts
from orderlearn.methods.language.settings import PromptSettings
from orderlearn.methods.language.tower import TextTower
from orderlearn.methods.language.words import rank_words
from orderlearn.order.ordinality import ordinality_scores
from orderlearn.order.ranks import nearest_rank
from orderlearn.training.checkpoints import checkpointed
from orderlearn.training.examples import Examples
from orderlearn.training.loop import Descent, batches, minimise
from orderlearn.training.ranker import new_card
from orderlearn.training.settings import Schedule


def train_language(
    examples: Examples, settings: PromptSettings, grades: Sequence[str] = ()
) -> LanguageNetwork:
    tower = TextTower(examples.inputs.preprocessing.encoder.encoder, settings.tokens)
    card = new_card(settings.method, examples, settings.head)
    network = LanguageNetwork(card.but(projection=tower.projection.T.shape)).to(device())
    network.projection.load_state_dict({"weight": tower.projection})
    network.scale = tower.scale
    network.extractor.standardise_on(examples.inputs, examples.rows)
    prompts = create_prompts(tower, rank_words(card.ranks, grades), settings)
    classes = torch.as_tensor(nearest_rank(examples.labels, np.array(card.ranks)), device=device())
    two_stages = settings.method in ("l2rclip", "l2rclip_i")
    if two_stages:
        stage_1(network, prompts, examples, classes, settings)
    elif settings.method == "ordinalclip":
        one_stage(network, prompts, examples, classes, settings)
    with torch.no_grad():  # in fp32, since neighbouring ranks differ by little
        network.rank_features = prompts()
    if two_stages:
        stage_2(network, examples, classes, settings)
    scores = ordinality_scores(network.rank_features.cpu().numpy())
    network.card = network.card.but(ordinality=scores)
    return network.eval()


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
    descent = Descent(network.train(), settings, settings.steps(len(examples)))

    def learn(batch: np.ndarray, r: Tensor) -> None:
        x, y = examples[batch].augmented(), classes[batch]
        descent.step(lambda: losses.ordinalclip_loss(network.logits(network(x), r), y))

    tune_prompts(prompts, learn, len(examples), settings, settings, descent)


def tune_prompts(
    prompts: Prompts,
    learn: Callable[[np.ndarray, Tensor], None],
    count: int,
    schedule: Schedule,
    settings: PromptSettings,
    *also_trained: Descent,
) -> None:
    """`learn` leaves a batch's gradient on the rank features. The tower, the cost, runs seldom."""
    steps = schedule.steps(count)
    every = math.ceil(steps / (settings.tower_steps or steps))
    descent = Descent(prompts, settings.prompt_schedule, math.ceil(steps / every))

    def loss_of(group: list[np.ndarray]) -> Tensor:
        with autocast():
            r = prompts()
        held = r.detach().requires_grad_()
        for batch in group:
            learn(batch, held)
        assert held.grad is not None
        return (r * held.grad).sum() / len(group)

    for group in checkpointed(batched(batches(count, schedule), every), descent, *also_trained):
        descent.step(partial(loss_of, group))
