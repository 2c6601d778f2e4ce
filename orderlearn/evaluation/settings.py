"""Settings of the `evaluate` stage."""

from typing import Literal

from pydantic import PositiveFloat

from orderlearn.core.settings import Range
from orderlearn.order.rule import Rule


class EvaluateSettings(Rule):
    tolerance: PositiveFloat = 5
    labels: Range | None = None
    stage: Literal[1, 2] = 2  # With 1, a language-driven model is scored without its adapter.

    @property
    def rule(self) -> Rule:
        return Rule(**self.model_dump(include=set(Rule.model_fields)))


class Run(EvaluateSettings):
    model: str
    study: str
