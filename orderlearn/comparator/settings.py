"""Settings of the `pretrain`, `select_references` and `adapt` stages."""

from pydantic import Field, PositiveFloat, PositiveInt

from orderlearn.core.settings import Settings
from orderlearn.order.relations import Order
from orderlearn.training.settings import OnData, Schedule, Training


class PretrainSettings(Order, Training):
    @property
    def order(self) -> Order:
        return Order(scale=self.scale, tau=self.tau)


class Selection(Settings):
    keep: PositiveInt = 10
    sample: PositiveInt | None = 1024


class FineTuning(Selection, Schedule):
    per_class: PositiveInt = 5
    total: PositiveInt | None = None
    epochs: PositiveInt = 1
    lr: PositiveFloat = 1e-4


class ReferenceSettings(FineTuning):
    rounds: int = Field(3, ge=0, le=3)


class Comparator(PretrainSettings, OnData):
    # Overrides of the `select_references` section.
    references: dict[str, object] = Field({})


class Adaptation(Selection, OnData):
    init: str
