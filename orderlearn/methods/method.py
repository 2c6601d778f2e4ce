"""The interface that every method implements."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd
import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import nn

from orderlearn.core.errors import UserError
from orderlearn.core.hardware import device
from orderlearn.data.sampling.units import units
from orderlearn.encoders.settings import DEFAULT_ENCODER, EncoderSettings
from orderlearn.methods.seen import PREFIX, Role, Seen
from orderlearn.models.card import WEIGHTS, Card, Head
from orderlearn.models.folder import read_weights, write_model
from orderlearn.models.outcomes import CrossValidated, Outcomes
from orderlearn.order.familiarity import FEWEST_SUBJECTS, region_of
from orderlearn.order.grading import levels_of
from orderlearn.order.ranks import ranks_of
from orderlearn.training.examples import Examples
from orderlearn.training.extractor import Extractor
from orderlearn.training.inputs import Inputs
from orderlearn.training.settings import MethodSettings

OWN_ENCODER = "encoder.onnx"
REGION_SAMPLE = 1024  # So many images are enough to learn what kind of image a model knows.


class Task(NamedTuple):
    """What `fit` knows before it reads any image."""

    labels: np.ndarray
    grades: Sequence[str]
    are_ages: bool
    encoder: EncoderSettings


class Method(nn.Module):
    """A subclass is a method, and an instance is a model that the method has trained.

    The constructor must build the whole network from the card, so that saved weights fit it.
    """

    label: ClassVar[str]  # Reports show this name.
    settings_type: ClassVar[type[MethodSettings]] = MethodSettings
    card_type: ClassVar[type[Card]] = Card
    default_encoder: ClassVar[str] = DEFAULT_ENCODER
    validates_itself: ClassVar[bool] = False  # If so, `fit` sets `cross_validated`.

    def __init__(self, card: Any) -> None:
        super().__init__()
        self.card, self.seen = card, Seen()
        self.report_files: dict[str, bytes] = {}  # The pipeline keeps these beside the model.
        self.cross_validated: CrossValidated | None = None
        self.own_encoder = b""  # A distilled model holds its encoder, as an ONNX graph.

    @classmethod
    def fit(cls, examples: Examples, settings: Any) -> "Method":
        """Train a model. All randomness must come from torch's generator."""
        raise NotImplementedError

    def outcomes(self, inputs: Inputs, rows: np.ndarray) -> Outcomes:
        """Run the network on these rows of the inputs."""
        raise NotImplementedError

    @classmethod
    def choose_settings(cls, task: Task, options: dict[str, Any]) -> dict[str, Any]:
        """Turn the options of the `fit` command into settings, with defaults that suit the task."""
        if options.get("chains", 1) != 1:
            raise UserError(f"Chains belong to order learning, not to {cls.label}")
        return options | {"chains": None}

    @classmethod
    def new_card(cls, examples: Examples, settings: MethodSettings, **own_fields: Any) -> Any:
        """Describe a model that is about to be trained on these examples."""
        data = examples.inputs.data
        return cls.card_type(
            method=settings.method,
            label=cls.label,
            preprocessing=examples.inputs.preprocessing,
            features=data.shape[1] if isinstance(data, np.ndarray) else 0,
            head=Head(**settings.model_dump(include=set(Head.model_fields))),
            grades=examples.grades,
            balanced=settings.balanced,
            chains=examples.chain_names,
            chains_by=settings.chains,
            **cls.label_fields(examples.labels) | own_fields,
        )

    @staticmethod
    def label_fields(labels: np.ndarray) -> dict[str, Any]:
        """Return the fields of a card that follow from its labels, and reset their calibration."""
        facts = {"ranks": tuple(ranks_of(labels)), "levels": levels_of(labels)}
        return facts | {
            "median": float(np.median(labels)),
            "radii": (),
            "grading": None,
            "line": None,
        }

    @classmethod
    def from_card(cls, card: Card) -> "Method":
        """Build the untrained network that a card describes."""
        return cls(card)

    def features(self, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
        """Return the encoder's features [N, D], whether it is frozen or part of this network."""
        if isinstance(inputs.data, np.ndarray):
            return inputs.data[rows].astype(np.float32)
        extractor = next(module for module in self.modules() if isinstance(module, Extractor))
        return extractor.encoded(inputs, rows)

    def comparisons(self, inputs: Inputs, outcomes: Outcomes) -> np.ndarray:
        """Return the relations [N, M, 3] to the references that an explanation draws."""
        return outcomes.values

    def remember(self, inputs: Inputs, rows: pd.DataFrame, role: Role) -> None:
        """Keep what it takes to recognise these images, and other images of their kind."""
        sample = rows.sort_values("label", kind="stable").iloc[:: len(rows) // REGION_SAMPLE + 1]
        features = self.features(inputs, sample["row"].to_numpy())
        subjects, trained = units(sample).to_numpy(), self.seen.regions.get("trained")
        if role == "adapted" and trained and len(set(subjects)) < FEWEST_SUBJECTS:
            self.seen.regions[role] = trained.widened_to(features)
        else:
            self.seen.regions[role] = region_of(features, subjects)
        # They are sorted, so that their order says nothing about the user's table.
        prints = b"".join(sorted(rows["fingerprint"]))
        self.seen.fingerprints[role] = np.frombuffer(prints, np.uint8).reshape(len(rows), -1)

    def save(self, folder: Path) -> None:
        seen = {name: torch.tensor(array) for name, array in self.seen.arrays().items()}
        if self.own_encoder:
            seen[OWN_ENCODER] = torch.frombuffer(bytearray(self.own_encoder), dtype=torch.uint8)
        content = save({name: x.contiguous() for name, x in (self.state_dict() | seen).items()})
        card = self.card.with_changes(sha256=sha256(content).hexdigest())
        write_model(folder, card.text(), content)

    @classmethod
    def load(cls, folder: Path, **changes: Any) -> Any:
        """Open a saved model of this method, with these changes to its card."""
        card = cls.card_type.load(folder).with_changes(label=cls.label, **changes)
        model = cls.from_card(card)
        try:
            tensors = load(read_weights(folder, card.sha256))
            if len(card.chains) == 1:  # Formats 1 and 2 have this prefix in a baseline's weights.
                tensors = {name.removeprefix("chains.0."): x for name, x in tensors.items()}
            kept = [name for name in tensors if name.startswith(PREFIX)]
            model.seen = Seen.from_arrays({name: tensors.pop(name).numpy() for name in kept})
            model.own_encoder = tensors.pop(OWN_ENCODER, torch.zeros(0)).numpy().tobytes()
            model.load_state_dict(tensors)
        except (KeyError, RuntimeError, SafetensorError):
            raise UserError(f"{folder / WEIGHTS} is missing, damaged or another model's") from None
        return model.to(device()).eval()
