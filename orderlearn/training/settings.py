"""The settings that methods have in common."""

from pydantic import Field, PositiveFloat, PositiveInt

from orderlearn.core.settings import Settings
from orderlearn.models.card import ChainsBy, Head


class MethodSettings(Settings):
    method: str  # its name in the registry
    chains: ChainsBy | None = None
    seeds: PositiveInt = 1
    balanced: bool = False


class Schedule(Settings):
    epochs: PositiveInt = 6
    min_steps: int = Field(0, ge=0)
    batch: int = Field(64, ge=2)
    lr: PositiveFloat = 1e-3
    weight_decay: float = Field(0.05, ge=0)
    one_cycle: bool = True

    def steps(self, count: int) -> int:
        return max(self.epochs * (count // min(self.batch, count)), self.min_steps)


class Training(Head, Schedule, MethodSettings):
    """The settings of a method that is trained by gradient descent."""


class OnData(Settings):
    """Names an entry of `embed` and one of `sample`."""

    features: str
    split: str
