"""The trained ridge: its training images' features, and a weight for each."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from orderlearn.core.errors import UserError
from orderlearn.data.sampling.units import nested_order, units
from orderlearn.methods.ridge.kernel import half_squared_distances, likeliest_kernel, solve
from orderlearn.models.card import Card
from orderlearn.order.grading import levels_of, steps
from orderlearn.order.ranks import label_at, place_of, ranks_of
from orderlearn.training.examples import Examples
from orderlearn.training.extractor import mean_and_std
from orderlearn.training.inputs import Inputs

FEWEST = 10  # The learning curve starts at so many images.


class Regressor(nn.Module):
    """Its outputs are the evidence for "above grade k", or else a place among the ranks."""

    mean: Tensor
    scale: Tensor
    centres: Tensor
    weights: Tensor
    bias: Tensor

    def __init__(self, centres: int, features: int, outputs: int) -> None:
        super().__init__()
        shapes = {"mean": [features], "scale": [features], "weights": [centres, outputs]}
        for name, shape in (shapes | {"bias": [outputs]}).items():
            self.register_buffer(name, torch.zeros(shape))
        self.register_buffer("centres", torch.zeros(centres, features, dtype=torch.half))
        self._wide: Tensor | None = None

    @classmethod
    def of(cls, card: Card) -> "Regressor":
        return cls(card.centres, card.features, max(1, len(card.levels) - 1))

    def forward(self, features: Tensor) -> Tensor:
        # Widening the centres takes longer than a small batch does, so it is done once.
        if self._wide is None or self._wide.device != features.device:
            self._wide = self.centres.float()
        distances = half_squared_distances((features - self.mean) * self.scale, self._wide)
        return (-distances).exp() @ self.weights + self.bias

    @torch.no_grad()
    def outputs(self, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
        batches = np.array_split(rows, len(rows) // 1024 + 1)
        found = [self(inputs.batch(batch).to(self.mean)) for batch in batches]
        return torch.cat(found).cpu().double().numpy()


class Fitted(NamedTuple):
    regressor: Regressor
    held_out: np.ndarray  # The outputs [N, T] of each example, had its subject been left out.
    subjects: np.ndarray
    curve: list[tuple[int, float]]  # The held-out MAE by the number of labels.


def targets_of(labels: np.ndarray, levels: tuple[float, ...], ranks: np.ndarray) -> np.ndarray:
    """Places are evenly spaced, so that the largest of skewed labels do not decide the fit."""
    if levels:
        return steps(place_of(labels, levels), len(levels))
    return place_of(labels, list(ranks))[:, None]


def fit_ridge(examples: Examples, most: int) -> Fitted:
    """Fit on at most `most` of the examples, since the time grows with their number cubed."""
    table, inputs, labels = examples.table.dropna(subset="label"), examples.inputs, examples.labels
    subjects, levels, ranks = units(table).to_numpy(), levels_of(labels), ranks_of(labels)
    if not subjects.any():
        raise UserError("No image can be held out: each shares a subject or picture with training")
    order = nested_order(pd.Series(labels), int(torch.randint(2**31, ())))[:most]
    features, views = _with_degraded(inputs, examples.rows[order])
    used = order[views]
    targets = torch.from_numpy(targets_of(labels, levels, ranks)[used])
    centre, groups = targets.mean(0), torch.from_numpy(subjects[used]).long()

    mean, std = mean_and_std(features)
    parts = inputs.preprocessing.parts or (features.shape[1],)
    kernel = likeliest_kernel((features - mean) / std, parts, targets, groups)
    widths = torch.tensor(parts)
    regressor = Regressor(len(used), features.shape[1], targets.shape[1])
    regressor.mean, regressor.scale = (
        mean,
        (kernel.weights / widths).sqrt().repeat_interleave(widths) / std,
    )
    regressor.centres = ((features - mean) * regressor.scale).half()
    distances = half_squared_distances(*[regressor.centres.float()] * 2)

    def held_out_of(count: int) -> tuple[Tensor, np.ndarray]:
        """Fit on the first `count` rows. Give their outputs, then those of the other rows."""
        first = slice(count)
        covariance = kernel.covariance(distances[first, first], groups[first])
        weights, outputs = solve(covariance, targets[first] - centre, groups[first])
        others = (1 + (-distances[count:, first].double()).exp()) @ weights
        return weights, (torch.cat([outputs, others]) + centre).numpy()

    curve, clean = [], np.unique(views, return_index=True)[1]
    for count in [len(used) >> halvings for halvings in range(5, -1, -1)]:
        if count >= FEWEST or count == len(used):
            weights, outputs = held_out_of(count)
            known = (clean < count) | ~np.isin(subjects[order], subjects[used[:count]])
            errors = np.abs(_estimates(outputs[clean], levels, ranks) - labels[order])
            curve.append((int((clean < count).sum()), float(errors[known].mean())))
    regressor.weights, regressor.bias = weights.float(), (centre + weights.sum(0)).float()

    held_out = np.full((len(labels), targets.shape[1]), np.nan)
    held_out[order] = outputs[clean]
    unseen = ~np.isin(subjects, subjects[order])
    held_out[unseen] = regressor.outputs(inputs, examples.rows[unseen])
    return Fitted(regressor, held_out, subjects, curve)


def _with_degraded(inputs: Inputs, rows: np.ndarray) -> tuple[Tensor, np.ndarray]:
    """Return each row's features and then any degraded view's, and their places in `rows`."""
    every = inputs.preprocessing.encoder.degrade_every or 1
    has_view = (rows % every == 0) & (inputs.degraded is not None)
    views = np.repeat(np.arange(len(rows)), 1 + has_view)
    features = np.asarray(inputs.data)[rows[views]].astype(np.float32)
    if inputs.degraded is not None:
        features[np.flatnonzero(np.diff(views) == 0) + 1] = inputs.degraded[rows[has_view] // every]
    return torch.from_numpy(features), views


def _estimates(outputs: np.ndarray, levels: tuple[float, ...], ranks: np.ndarray) -> np.ndarray:
    if levels:
        return np.array(levels)[(outputs > 0.5).sum(1)]
    return label_at(outputs[:, 0].clip(0, len(ranks) - 1), list(ranks))
