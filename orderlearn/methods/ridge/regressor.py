"""The trained ridge: its training images' features, and a weight for each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from orderlearn.core.errors import UserError
from orderlearn.data.sampling.units import nested_order, units
from orderlearn.methods.ridge.kernel import (
    FEW,
    Kernel,
    half_squared_distances,
    likeliest_kernel,
    solve,
)
from orderlearn.methods.ridge.targets import (
    band_edges,
    estimates_of,
    from_bands,
    targets_of,
    to_bands,
)
from orderlearn.models.card import Card
from orderlearn.order.grading import levels_of
from orderlearn.order.ranks import place_of, ranks_of
from orderlearn.training.examples import Examples
from orderlearn.training.extractor import mean_and_std
from orderlearn.training.inputs import Inputs

SAMPLE = 700  # So many images are enough to choose the kernel.
FEWEST = 10  # The learning curve starts at so many images.


class Regressor(nn.Module):
    """Its outputs are the evidence for "above grade k", or else a place among the ranks."""

    mean: Tensor
    scale: Tensor
    centres: Tensor
    weights: Tensor
    bias: Tensor

    def __init__(self, centres: int, features: int, outputs: int, edges: Sequence[float]) -> None:
        super().__init__()
        self.edges, outputs = edges, len(edges) - 1 if edges else outputs
        shapes = {"mean": [features], "scale": [features], "weights": [centres, outputs]}
        for name, shape in (shapes | {"bias": [outputs]}).items():
            self.register_buffer(name, torch.zeros(shape))
        self.register_buffer("centres", torch.zeros(centres, features, dtype=torch.half))
        self._wide: Tensor | None = None

    @classmethod
    def of(cls, card: Card) -> "Regressor":
        return cls(card.centres, card.features, max(1, len(card.levels) - 1), card.bands)

    def forward(self, features: Tensor) -> Tensor:
        # Widening the centres takes longer than a small batch does, so it is done once.
        if self._wide is None or self._wide.device != features.device:
            self._wide = self.centres.float()
        distances = half_squared_distances((features - self.mean) * self.scale, self._wide)
        return from_bands((-distances).exp() @ self.weights + self.bias, self.edges)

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


def fit_ridge(examples: Examples, most: int) -> Fitted:
    """Fit on at most `most` of the examples, since the time grows with their number cubed."""
    table, inputs, labels = examples.table.dropna(subset="label"), examples.inputs, examples.labels
    subjects, levels, ranks = units(table).to_numpy(), levels_of(labels), ranks_of(labels)
    if not subjects.any():
        raise UserError("No image can be held out: each shares a subject or picture with training")
    order = nested_order(pd.Series(labels), int(torch.randint(2**31, ())))[:most]
    features, views = _with_degraded(inputs, examples.rows[order])
    used = order[views]
    plain = torch.from_numpy(targets_of(labels, levels, ranks)[used])
    groups = torch.from_numpy(subjects[used]).long()

    mean, std = mean_and_std(features)
    parts = inputs.preprocessing.parts or (features.shape[1],)
    # Images that nearly repeat a subject's label look free of noise, and would flatten the kernel.
    tenths = (10 * place_of(labels[used], list(ranks)) / (len(ranks) - 1)).round()
    repeats = pd.DataFrame({"subject": subjects[used], "label": tenths}).duplicated()
    sample = np.flatnonzero(~repeats)[:SAMPLE]
    kernel, edges = _best_form(
        (features[sample] - mean) / std, parts, plain[sample], groups[sample], not levels
    )
    targets = to_bands(plain, edges)
    centre = targets.mean(0)
    regressor = Regressor(len(used), features.shape[1], plain.shape[1], edges)
    regressor.mean, regressor.scale = mean, kernel.scales(parts) / std
    regressor.centres = ((features - mean) * regressor.scale).half()
    distances = half_squared_distances(*[regressor.centres.float()] * 2)

    def held_out_of(count: int) -> tuple[Tensor, np.ndarray]:
        """Fit on the first `count` rows. Give their outputs, then those of the other rows."""
        first = slice(count)
        covariance = kernel.covariance(distances[first, first], groups[first])
        weights, outputs = solve(covariance, targets[first] - centre, groups[first])
        others = (1 + (-distances[count:, first].double()).exp()) @ weights
        return weights, from_bands(torch.cat([outputs, others]) + centre, edges).numpy()

    curve, clean = [], np.unique(views, return_index=True)[1]
    for count in [len(used) >> halvings for halvings in range(5, -1, -1)]:
        if count >= FEWEST or count == len(used):
            weights, outputs = held_out_of(count)
            known = (clean < count) | ~np.isin(subjects[order], subjects[used[:count]])
            errors = np.abs(estimates_of(outputs[clean], levels, ranks) - labels[order])
            curve.append((int((clean < count).sum()), float(errors[known].mean())))
    regressor.weights, regressor.bias = weights.float(), (centre + weights.sum(0)).float()

    held_out = np.full((len(labels), plain.shape[1]), np.nan)
    held_out[order] = outputs[clean]
    unseen = ~np.isin(subjects, subjects[order])
    held_out[unseen] = regressor.outputs(inputs, examples.rows[unseen])
    return Fitted(regressor, held_out, subjects, curve)


def _best_form(
    x: Tensor, parts: Sequence[int], plain: Tensor, subjects: Tensor, may_have_bands: bool
) -> tuple[Kernel, tuple[float, ...]]:
    """Return the kernel, and the bands' edges if bands lower the held-out error of this sample."""
    forms: list[tuple[float, ...]] = [()]
    if may_have_bands and len(subjects.unique()) > FEW and len(plain.unique()) > 2:
        forms.append(band_edges(plain.numpy()))
    found = []
    for edges in forms:
        targets = to_bands(plain, edges)
        kernel = likeliest_kernel(x, parts, targets, subjects)
        distances, centre = half_squared_distances(*[x * kernel.scales(parts)] * 2), targets.mean(0)
        _, outputs = solve(kernel.covariance(distances, subjects), targets - centre, subjects)
        found.append(((from_bands(outputs + centre, edges) - plain).abs().sum(), kernel, edges))
    return min(found, key=lambda form: form[0])[1:]


def _with_degraded(inputs: Inputs, rows: np.ndarray) -> tuple[Tensor, np.ndarray]:
    """Return each row's features and then any degraded view's, and their places in `rows`."""
    every = inputs.preprocessing.encoder.degrade_every or 1
    has_view = (rows % every == 0) & (inputs.degraded is not None)
    views = np.repeat(np.arange(len(rows)), 1 + has_view)
    features = np.asarray(inputs.data)[rows[views]].astype(np.float32)
    if inputs.degraded is not None:
        features[np.flatnonzero(np.diff(views) == 0) + 1] = inputs.degraded[rows[has_view] // every]
    return torch.from_numpy(features), views
