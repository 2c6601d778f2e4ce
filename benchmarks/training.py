"""End-to-end training to a fixed validation error, against fp32 and two images per pair."""

from collections.abc import Callable
from functools import partial
from unittest import mock

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from benchmarks.clock import timed
from benchmarks.data import crops_of
from benchmarks.scoring import concatenated
from orderlearn.data.faces.settings import AlignSettings
from orderlearn.encoders.settings import EncoderSettings
from orderlearn.evaluation.estimate import estimate
from orderlearn.methods.order.network import OrderNetwork
from orderlearn.methods.order.references import extract, select
from orderlearn.methods.order.settings import PretrainSettings, Selection
from orderlearn.methods.order.train import all_pairs_loss, untrained
from orderlearn.models.card import Preprocessing
from orderlearn.order.metrics import mae
from orderlearn.training.examples import Examples
from orderlearn.training.inputs import Inputs
from orderlearn.training.loop import Trainer, batches, seed_everything

TARGET, VALIDATION, CANDIDATES, EVERY = 6.5, 600, 600, 25
ENCODER = EncoderSettings(encoder="timm/resnet18.a1_in1k", size=64, depths=1, trained=True)
SETTINGS = PretrainSettings(dropout=0, width=0, hidden=(512, 512), epochs=10, one_cycle=False)

Loss = Callable[[OrderNetwork, Examples], Tensor]


def compare(rows: pd.DataFrame) -> dict[str, float]:
    rows = rows[rows["side"] == "train"].reset_index(drop=True).reset_index(names="row")
    preprocessing = Preprocessing(alignment=AlignSettings(size=ENCODER.size), encoder=ENCODER)
    examples = Examples.of(Inputs(preprocessing, crops_of(rows["path"], ENCODER.size)), rows)
    validation, training = (
        examples[part] for part in np.split(rows["row"].to_numpy(), [VALIDATION])
    )
    ours, our_steps = _race(all_pairs_loss, training, validation)
    with mock.patch("orderlearn.core.hardware.gains_from_bf16", return_value=False):
        peer, peer_steps = _race(partial(_one_partner_loss, training), training, validation)
    return {
        "ours": ours,
        "peer": peer,
        "mae": TARGET,
        "ours_steps": our_steps,
        "peer_steps": peer_steps,
    }


def _one_partner_loss(training: Examples, network: OrderNetwork, x: Examples) -> Tensor:
    """The authors' pairs: two in three lie within 0.2 in log age."""
    close = np.abs(np.log(x.labels[:, None] / training.labels)) <= 0.2
    allowed = torch.from_numpy(close) | (torch.rand(len(x), 1) < 1 / 3)
    y = training[torch.multinomial(allowed.float(), 1)[:, 0].numpy()]
    relations = torch.tensor(network.order.relation(x.labels, y.labels).diagonal())
    features = network.extractor(x.inputs.batch(np.concatenate([x.rows, y.rows]), augmented=True))
    return cross_entropy(concatenated(network, *features.chunk(2)), relations)


def _race(loss: Loss, training: Examples, validation: Examples) -> tuple[float, int]:
    """The seconds and steps of training until the target is met. Validating is not timed."""
    seed_everything(0)
    network, seconds = untrained(training, SETTINGS), 0.0
    trainer = Trainer(network, SETTINGS, SETTINGS.steps(len(training)))
    for batch in batches(len(training), SETTINGS):
        seconds += timed(trainer.step, partial(loss, network.train(), training[batch]))[0]
        if trainer.done % EVERY == 0 and _error(network, training, validation) <= TARGET:
            return seconds, trainer.done
    raise RuntimeError(f"The validation error never fell to {TARGET}")


def _error(network: OrderNetwork, training: Examples, validation: Examples) -> float:
    candidates = training[np.arange(CANDIDATES)]
    select(network, candidates, extract(network, candidates), Selection(keep=5, sample=128))
    outcomes = network.outcomes(validation.inputs, validation.rows)
    found = estimate(network.card, outcomes, validation.chains)
    return mae(validation.labels, found["estimate"].to_numpy())
