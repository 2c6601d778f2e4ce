"""A trained network together with its card."""

from hashlib import sha256
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import nn

from orderlearn.core.errors import UserError
from orderlearn.core.hardware import device
from orderlearn.data.sampling.units import units
from orderlearn.models.card import WEIGHTS, Card
from orderlearn.models.folder import read_weights, write_model
from orderlearn.models.outcomes import Outcomes
from orderlearn.order.familiarity import region_of
from orderlearn.order.ranks import ranks_of
from orderlearn.training.examples import Examples
from orderlearn.training.extractor import Extractor
from orderlearn.training.inputs import Inputs
from orderlearn.training.seen import PREFIX, Role, Seen
from orderlearn.training.settings import Head

REGION_SAMPLE = 1024  # images are enough to learn what kind of image a model knows


class Ranker(nn.Module):
    """A method's network. Its card says all that is needed to build it again."""

    def __init__(self, card: Card) -> None:
        super().__init__()
        self.card, self.seen = card, Seen()
        self.notes: dict[str, bytes] = {}  # files for the report, which are no part of the model

    def outcomes(self, inputs: Inputs, rows: np.ndarray) -> Outcomes:
        """The costly half of estimation. It sees no label and no group."""
        raise NotImplementedError

    def features(self, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
        """The encoder's features [N, D], whether it is frozen or was trained with this network."""
        extractor = next(module for module in self.modules() if isinstance(module, Extractor))
        return extractor.encoded(inputs, rows)

    def remember(self, inputs: Inputs, rows: pd.DataFrame, role: Role) -> None:
        """Keep what it takes to recognise these images, and other images of their kind."""
        sample = rows.sort_values("label", kind="stable").iloc[:: len(rows) // REGION_SAMPLE + 1]
        features = self.features(inputs, sample["row"].to_numpy())
        self.seen.regions[role] = region_of(features, units(sample).to_numpy())
        # They are sorted, so that their order says nothing about the user's table.
        prints = b"".join(sorted(rows["fingerprint"]))
        self.seen.fingerprints[role] = np.frombuffer(prints, np.uint8).reshape(len(rows), -1)

    def save(self, folder: Path, weights: bool = True) -> None:
        if not weights:
            self.card.but(sha256=None).save(folder)
            return
        seen = {name: torch.tensor(array) for name, array in self.seen.arrays().items()}
        content = save({name: x.contiguous() for name, x in (self.state_dict() | seen).items()})
        write_model(folder, self.card.but(sha256=sha256(content).hexdigest()).text(), content)

    @classmethod
    def load(cls, folder: Path, card: Card | None = None) -> Self:
        ranker = cls(card or Card.load(folder))
        try:
            tensors = load(read_weights(folder, ranker.card.sha256))
            seen = {
                name: tensors.pop(name).numpy() for name in list(tensors) if name.startswith(PREFIX)
            }
            ranker.seen = Seen.from_arrays(seen)
            ranker.load_state_dict(tensors)
        except (KeyError, RuntimeError, SafetensorError):
            raise UserError(f"{folder / WEIGHTS} is missing, damaged or another model's") from None
        return ranker.to(device()).eval()


def new_card(method: str, examples: Examples, head: Head) -> Card:
    data = examples.inputs.data
    return Card(
        method=method,
        preprocessing=examples.inputs.preprocessing,
        features=data.shape[1] if isinstance(data, np.ndarray) else 0,
        head=head,
        ranks=tuple(ranks_of(examples.labels)),
        median=float(np.median(examples.labels)),
        chains=examples.chain_names,
    )
