"""A trained network together with its card."""

from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError
from safetensors.torch import load_file, save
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

    def outcomes(self, inputs: Inputs, rows: np.ndarray) -> Outcomes:
        """The costly half of estimation. It sees no label and no group."""
        raise NotImplementedError

    def save(self, folder: Path, weights: bool = True) -> None:
        self.card.save(folder)
        if weights:
            state = {name: tensor.contiguous() for name, tensor in self.state_dict().items()}
            (folder / WEIGHTS).write_bytes(save(state))

    @classmethod
    def load(cls, folder: Path) -> Self:
        ranker = cls(Card.load(folder))
        try:
            ranker.load_state_dict(load_file(folder / WEIGHTS))
        except (OSError, RuntimeError, SafetensorError):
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
