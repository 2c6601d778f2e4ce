"""What a model keeps of the images that it has seen, which is neither a name nor a picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Self, get_args

import numpy as np

from orderlearn.order.familiarity import Region

Role = Literal["trained", "adapted"]
PREFIX = "seen."


@dataclass
class Seen:
    """For each role that images had, their fingerprints and their region of feature space.

    Models of formats 1 and 2 have neither, so they recognise nothing and find nothing unfamiliar.
    """

    fingerprints: dict[Role, np.ndarray] = field(default_factory=dict)
    regions: dict[Role, Region] = field(default_factory=dict)

    def recognises(self, crops: Sequence[bytes], roles: Sequence[Role]) -> np.ndarray:
        """Which crops are copies of an image that had one of these roles."""
        from orderlearn.data.copies.fingerprints import recognised  # It is slow to import.

        known = [self.fingerprints[role] for role in roles if role in self.fingerprints]
        return recognised(crops, np.concatenate(known)) if known else np.zeros(len(crops), bool)

    def is_familiar(self, features: np.ndarray) -> np.ndarray:
        """Which images are of a kind that the model has seen."""
        if not self.regions:
            return np.ones(len(features), bool)
        return np.any([region.holds(features) for region in self.regions.values()], axis=0)

    def arrays(self) -> dict[str, np.ndarray]:
        """Everything, by the names that it has in the weights' file."""
        return {
            f"{PREFIX}{role}.{name}": array
            for role, region in self.regions.items()
            for name, array in {"fingerprints": self.fingerprints[role], **region._asdict()}.items()
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        seen = cls()
        for role in get_args(Role):
            if (key := f"{PREFIX}{role}.") + "fingerprints" in arrays:
                seen.fingerprints[role] = arrays[f"{key}fingerprints"]
                seen.regions[role] = Region(*(arrays[key + name] for name in Region._fields))
        return seen
