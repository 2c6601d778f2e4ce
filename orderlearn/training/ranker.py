"""A trained network together with its card."""

from hashlib import sha256
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import nn

from orderlearn.core.errors import UserError
from orderlearn.encoders.hardware import device
from orderlearn.models.card import WEIGHTS, Card
from orderlearn.models.outcomes import Outcomes
from orderlearn.order.ranks import ranks_of
from orderlearn.training.examples import Examples
from orderlearn.training.inputs import Inputs
from orderlearn.training.settings import Head


class Ranker(nn.Module):
    """A method's network. Its card says all that is needed to build it again."""

    def __init__(self, card: Card) -> None:
        super().__init__()
        self.card = card
        self.notes: dict[str, bytes] = {}  # files for the report, which are no part of the model

    def outcomes(self, inputs: Inputs, rows: np.ndarray) -> Outcomes:
        """The costly half of estimation. It sees no label and no group."""
        raise NotImplementedError

    def save(self, folder: Path, weights: bool = True) -> None:
        if not weights:
            self.card.but(sha256=None).save(folder)
            return
        content = save({name: tensor.contiguous() for name, tensor in self.state_dict().items()})
        self.card.but(sha256=sha256(content).hexdigest()).save(folder)
        (folder / WEIGHTS).write_bytes(content)

    @classmethod
    def load(cls, folder: Path) -> Self:
        ranker = cls(Card.load(folder))
        damaged = UserError(f"{folder / WEIGHTS} is missing, damaged or another model's")
        try:
            content = (folder / WEIGHTS).read_bytes()
            ranker.load_state_dict(load(content))
        except (OSError, RuntimeError, SafetensorError):
            raise damaged from None
        if ranker.card.sha256 not in (None, sha256(content).hexdigest()):
            raise damaged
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
