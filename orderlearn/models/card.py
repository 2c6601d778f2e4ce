"""A model's card, which holds everything but its weights and is saved as model.json."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, PositiveInt

from orderlearn.core.errors import UserError
from orderlearn.core.settings import Settings
from orderlearn.data.faces.settings import AlignSettings
from orderlearn.encoders.settings import EncoderSettings
from orderlearn.order.grading import MOST_GRADES, Grading
from orderlearn.order.median_line import MedianLine
from orderlearn.order.ranks import look_like_ages, nearest_rank

FORMAT = 3
CARD = "model.json"
WEIGHTS = "weights.safetensors"

# Supervised chains are formed by the values of one of these columns of the manifest.
ChainsBy = Literal["gender", "race", "group"]


class Head(Settings):
    """The sizes of the layers that are trained on top of the encoder."""

    dropout: float = Field(0.6, ge=0, lt=1)
    width: int = Field(256, ge=0)
    hidden: tuple[PositiveInt, ...] = Field((64,), min_length=1)


class Preprocessing(Settings):
    alignment: AlignSettings
    encoder: EncoderSettings
    checksum: float | None = None  # This identifies the weights of a frozen encoder.
    parts: tuple[PositiveInt, ...] = ()  # Its features are several vectors of these widths, joined.

    def with_encoder_in(self, folder: Path) -> Self:
        moved = self.encoder.with_changes(encoder=str(folder.resolve()), revision=None)
        return self.with_changes(encoder=moved)


class Card(Settings):
    """The fields that all methods have. A method adds its own in a subclass."""

    format: int = FORMAT
    method: str
    label: str = ""  # Reports show the method under this name.
    preprocessing: Preprocessing
    features: int  # The width of the cached features, or 0 if the encoder is trained.
    head: Head
    ranks: tuple[float, ...]
    grades: tuple[str, ...] = ()
    levels: tuple[float, ...] = ()  # The training labels, if they are a few grades.
    balanced: bool = False  # All grades weigh alike, however rare.
    grading: Grading | None = None
    line: MedianLine | None = None  # It calibrates a ridge whose labels are not grades.
    has_scale: bool = True  # Comparisons alone give scores, but no scale of labels.
    median: float  # The median of the training labels.
    chains: tuple[str, ...]
    chains_by: ChainsBy | None = None
    radii: tuple[float, ...] = ()  # The half-width of the conformal interval in each band of ranks.
    centres: int = 0  # The number of feature vectors in its ridge, if it has one.
    bands: tuple[float, ...] = ()  # The edges of the ridge's bands, as places among the ranks.
    curve: tuple[tuple[int, float], ...] = ()  # The ridge's held-out MAE by the number of labels.
    scores: dict[str, dict[str, Any]] = Field({})  # The metrics of each held-out side.
    synthetic: bool = False
    sha256: str | None = None  # The checksum of the weights file.

    @property
    def ranks_are_ages(self) -> bool:
        faces = self.preprocessing.alignment.faces
        return faces and not self.grades and look_like_ages(np.array(self.ranks))

    @property
    def is_graded(self) -> bool:
        return self.has_scale and (bool(self.levels) or len(self.ranks) <= MOST_GRADES)

    @property
    def probability_columns(self) -> list[str]:
        """Name the column of each grade's probability, if the model gives those."""
        return [f"p_{self.grade_name(level)}" for level in self.levels if self.grading]

    def grade_name(self, label: float) -> str:
        return self.grades[int(label)] if self.grades else f"{label:z.15g}"

    def with_scores(self, scores: Mapping[str, Mapping[str, Any]]) -> Self:
        """Keep these metrics, but not those by group: a group's name may be a person's."""
        kept = {
            side: {**found, "by_group": []} if "by_group" in found else found
            for side, found in scores.items()
        }
        return self.with_changes(scores=kept)

    def classes(self, labels: np.ndarray) -> np.ndarray:
        """Return each label's index among the ranks."""
        return nearest_rank(labels, np.array(self.ranks))

    def text(self) -> str:
        return self.model_dump_json(indent=1) + "\n"

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / CARD).write_bytes(self.text().encode())

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            values = json.loads((folder / CARD).read_bytes())
            version = values["format"]
        except OSError as error:
            cause = f"it has no {CARD}" if isinstance(error, FileNotFoundError) else error.strerror
            raise UserError(f"Cannot open {folder} as a model: {cause}") from None
        except (ValueError, KeyError, TypeError):
            raise UserError(f"{folder / CARD} is damaged") from None
        if version not in range(1, FORMAT + 1):
            raise UserError(
                f"{folder} has format {version!r}, and this orderlearn reads up to {FORMAT}. "
                "Upgrade orderlearn."
            )
        return cls.parse(values if version == FORMAT else _migrated(values), str(folder / CARD))


class AnyCard(Card, extra="allow"):
    """The card of any method. It leaves method-specific fields unchecked, so it needs no torch."""


def _migrated(values: dict[str, Any]) -> dict[str, Any]:
    """Convert a card of format 1 or 2, which has the fields of all methods and a single radius."""
    unused = () if values.get("order") else ("rule", "references")
    kept = {key: value for key, value in values.items() if value is not None and key not in unused}
    if "rule" in kept:  # They estimate within the likeliest chain.
        kept["rule"] |= {"mix": False}
    radii = [kept.pop("radius")] if "radius" in kept else []
    return kept | {"format": FORMAT, "radii": radii}
