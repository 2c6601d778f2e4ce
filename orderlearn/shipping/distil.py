"""Knowledge distillation (Hinton, Vinyals and Dean 2015): a small network imitates a model.

The student learns the teacher's score and, as hints, the main directions of the teacher's
features. It then becomes the frozen encoder of a comparator, whose labels are the teacher's
estimates. So the result compares, explains and adapts as any other model does.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn.functional import mse_loss, pad, smooth_l1_loss

from orderlearn.core.errors import UserError
from orderlearn.core.hardware import autocast, device
from orderlearn.encoders.hub import pinned
from orderlearn.encoders.pixels import to_pixels
from orderlearn.encoders.registry import create_encoder
from orderlearn.encoders.settings import EncoderSettings
from orderlearn.evaluation.estimate import estimate, predicted_chains
from orderlearn.methods.method import Method
from orderlearn.methods.order.card import OrderCard
from orderlearn.methods.order.method import OrderLearning, OrderSettings
from orderlearn.models.card import Card
from orderlearn.order.defaults import choose_order, references_per_class
from orderlearn.order.ranks import place_of
from orderlearn.shipping.settings import DistilSettings
from orderlearn.training.augment import DRAWS, augment
from orderlearn.training.examples import Examples
from orderlearn.training.extractor import mean_and_std
from orderlearn.training.inputs import Inputs
from orderlearn.training.loop import minimise

HINTS = 32


class Student(nn.Module):
    """Maps pixels [B, 3, H, W] to its own features, and then its guess of the targets."""

    def __init__(self, settings: DistilSettings) -> None:
        super().__init__()
        chosen = EncoderSettings(
            encoder=settings.student, size=settings.size, depths=1, trained=True
        )
        self.encoder = create_encoder(pinned(chosen))
        self.head = nn.Linear(self.encoder.width, 1 + HINTS)
        # Random weights here would undo the pretraining in the first steps.
        nn.init.zeros_(self.head.weight)

    def forward(self, pixels: Tensor) -> Tensor:
        features = self.encoder(pixels)
        return torch.cat([features, self.head(features).float()], 1)


def teacher_estimates(teacher: Method, inputs: Inputs, rows: np.ndarray) -> pd.DataFrame:
    card = teacher.card
    if card.chains_by and not isinstance(card, OrderCard):
        raise UserError("This baseline has a model for each group, and cannot tell the group")
    outcomes = teacher.outcomes(inputs, rows)
    found = estimate(card, outcomes, predicted_chains(card, outcomes))
    if found["estimate"].nunique() < 2:
        raise UserError("The model gives all these images one estimate, so they teach no order")
    return found


def train_student(
    card: Card,
    scores: np.ndarray,
    features: np.ndarray,
    crops: Sequence[bytes],
    rows: np.ndarray,
    settings: DistilSettings,
) -> bytes:
    """Train on these rows of the crops, with the teacher's scores and features. Gives a graph."""
    from orderlearn.shipping.graphs import FromPixels  # onnx is slow to import.

    student, targets = Student(settings).to(device()), _targets(card, scores, features).to(device())
    student.to(memory_format=torch.channels_last)

    def loss_of(batch: np.ndarray) -> Tensor:
        pixels = to_pixels([crops[row] for row in rows[batch]], settings.size).to(device())
        # The image is shifted within a padding, since a crop could cut off what the teacher saw.
        padded = pad(pixels.float(), [settings.size // 24] * 4, "replicate")
        with autocast():
            guess = student(augment(padded, settings.size, torch.rand(len(batch), DRAWS)))
        score, hints = guess[:, -1 - HINTS], guess[:, -HINTS:]
        return (
            smooth_l1_loss(score, targets[batch, 0], beta=0.2)
            + mse_loss(hints, targets[batch, 1:]) / 2
        )

    minimise(loss_of, student, len(rows), settings)
    return FromPixels(student, settings.size).graph().SerializeToString()


def fit_comparator(teacher: Card, inputs: Inputs, rows: pd.DataFrame, graph: bytes) -> Method:
    """Fit order learning to the student's features. The labels are the teacher's estimates."""
    labels = rows["label"].to_numpy()
    order = teacher.order if isinstance(teacher, OrderCard) else None
    order = order or choose_order(labels, teacher.ranks_are_ages, None, None)
    count = references_per_class(labels)
    settings = OrderSettings.parse(
        {"scale": order.scale, "tau": order.tau, "dropout": 0.1, "min_steps": 300}
        | {"references": {"keep": count, "per_class": count}}
    )
    model = OrderLearning.fit(Examples.of(inputs, rows, grades=teacher.grades), settings)
    kept = {name: getattr(teacher, name) for name in ("ranks", "levels", "median", "synthetic")}
    model.card, model.own_encoder = model.card.with_changes(**kept), graph
    return model


def _targets(card: Card, scores: np.ndarray, features: np.ndarray) -> Tensor:
    """Return the score and the features' first principal components, both of unit variance."""
    x, places = torch.from_numpy(features), torch.from_numpy(place_of(scores, card.ranks)).float()
    mean, std = mean_and_std(x)
    hints = torch.zeros(len(x), HINTS)
    directions, sizes, _ = torch.pca_lowrank((x - mean) / std, min(HINTS, *x.shape))
    hints[:, : len(sizes)] = directions * sizes
    score = (places - places.mean()) / places.std().clamp_min(1e-6)
    return torch.column_stack([score, hints / hints.std()])
