"""Settings of the `pretrain`, `select_references` and `adapt` stages."""

from typing import Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from orderlearn.core.settings import Settings
from orderlearn.order.relations import Order
from orderlearn.order.rule import Control
from orderlearn.training.settings import OnData, Schedule, Training


class PretrainSettings(Order, Training):
    method: Literal["order"] = "order"
    literal: bool = False  # Chains are trained as the paper prints it. See docs/paper.md.


class Selection(Settings):
    keep: PositiveInt = 10
    sample: PositiveInt | None = 1024


class FineTuning(Selection, Schedule):
    per_class: PositiveInt = 5
    total: PositiveInt | None = None
    epochs: PositiveInt = 1
    lr: PositiveFloat = 1e-4
    literal: bool = False

    @model_validator(mode="after")
    def _references_are_kept(self) -> Self:
        if self.per_class > self.keep:
            raise ValueError(f"per_class is {self.per_class}, but keep only {self.keep}")
        return self


class ReferenceSettings(FineTuning):
    rounds: int = Field(3, ge=0, le=3)


class Comparator(PretrainSettings, OnData):
    # Overrides of the `select_references` section.
    references: dict[str, object] = Field({})


class AdaptSettings(Selection):
    posterior: bool = True
    literal: bool = False  # The MC rule gets `keep` references of each class, as in the paper.
    control: Control | None = None  # This leaves the comparisons out of the posterior median.


class Adaptation(AdaptSettings, OnData):
    init: str
