"""Settings that every trained method has."""

from typing import Literal

from pydantic import Field, PositiveFloat, PositiveInt

from orderlearn.core.settings import Settings

# The manifest column whose values are the supervised chains.
ChainsBy = Literal["gender", "race", "group"]


class Head(Settings):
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


class Training(Head, Schedule):
    chains: ChainsBy | None = None
    seeds: PositiveInt = 1

    @property
    def head(self) -> Head:
        return Head(**self.model_dump(include=set(Head.model_fields)))


class OnData(Settings):
    """Names an entry of `embed` and one of `sample`."""

    features: str
    split: str
