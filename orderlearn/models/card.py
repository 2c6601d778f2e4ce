"""A model's card: everything about it but its weights."""

import json
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import PositiveInt

from orderlearn.core.errors import UserError
from orderlearn.core.settings import Settings
from orderlearn.data.faces.settings import AlignSettings
from orderlearn.encoders.settings import EncoderSettings
from orderlearn.order.ranks import look_like_ages
from orderlearn.order.references import References
from orderlearn.order.relations import Order
from orderlearn.order.rule import Posterior, Rule
from orderlearn.training.settings import ChainsBy, Head

FORMAT = 3
CARD = "model.json"
WEIGHTS = "weights.safetensors"


class Preprocessing(Settings):
    alignment: AlignSettings
    encoder: EncoderSettings
    checksum: float | None = None  # of a frozen encoder's weights

    def with_encoder_in(self, folder: Path) -> Self:
        moved = self.encoder.model_copy(update={"encoder": str(folder.resolve()), "revision": None})
        return self.model_copy(update={"encoder": moved})


class Card(Settings):
    format: int = FORMAT
    method: str
    preprocessing: Preprocessing
    features: int  # the width of cached features; 0 when the encoder is trained
    head: Head
    ranks: tuple[float, ...]
    grades: tuple[str, ...] = ()
    median: float
    chains: tuple[str, ...]
    chains_by: ChainsBy | None = None
    order: Order | None = None
    rule: Rule = Rule()
    posterior: Posterior | None = None  # where `adapt` found it better than the MC rule
    window: Order | None = None  # MWR's
    neighbours: PositiveInt | None = None  # MWR's and GOL's
    projection: tuple[int, int] | None = None  # language-driven: the pooled and the shared width
    ordinality: dict[str, float] | None = None  # of the rank features, overall and by window
    radii: tuple[float, ...] = ()  # of the conformal intervals, for each band of ranks
    synthetic: bool = False
    sha256: str | None = None  # of the weights' file
    # Each reference's digest, label, chain and place. Formats 1 and 2 have file names for digests.
    references: tuple[tuple[str, float, int, int], ...] = ()

    def but(self, **changes: Any) -> Self:
        return self.model_validate({**dict(self), **changes})

    @property
    def uses_posterior(self) -> bool:
        return bool(self.posterior) and self.rule.allows_posterior

    @property
    def ranks_are_ages(self) -> bool:
        faces = self.preprocessing.alignment.faces
        return faces and not self.grades and look_like_ages(np.array(self.ranks))

    def reference_table(self) -> References:
        return References(*(np.array(column) for column in zip(*self.references, strict=True)))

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
        except OSError:
            raise UserError(f"{folder} is not a model: it has no {CARD}") from None
        except (ValueError, KeyError, TypeError):
            raise UserError(f"{folder / CARD} is damaged") from None
        if version not in range(1, FORMAT + 1):
            raise UserError(
                f"{folder} has format {version!r}, and this orderlearn reads up to {FORMAT}. "
                "Upgrade orderlearn."
            )
        if (radius := values.pop("radius", None)) is not None:  # formats 1 and 2 have one band
            values["radii"] = [radius]
        return cls.parse(values | {"format": FORMAT}, str(folder / CARD))
