"""The settings that methods have in common."""

from typing import Literal

from pydantic import Field, PositiveFloat, PositiveInt

from orderlearn.core.settings import Settings

# The column of the manifest whose values are the supervised chains.
ChainsBy = Literal["gender", "race", "group"]


class MethodSettings(Settings):
    method: str  # its name in the registry
    chains: ChainsBy | None = None
    seeds: PositiveInt = 1


class Head(Settings):
    """The sizes of the layers that are trained on top of the encoder."""

    dropout: float = Field(0.6, ge=0, lt=1)
    width: int = Field(256, ge=0)
    hidden: tuple[PositiveInt, ...] = Field((64,), min_length=1)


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
