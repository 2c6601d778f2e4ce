"""Settings of the `cluster_chains` stage."""

from typing import Self

from pydantic import Field, PositiveInt, model_validator

from orderlearn.methods.order.settings import FineTuning
from orderlearn.training.settings import OnData


class ChainSettings(FineTuning):
    chains: PositiveInt = 2
    kappa: float | None = Field(None, ge=0, le=1)
    iterations: PositiveInt = 6
    tolerance: float = Field(0.01, ge=0, lt=1)
    random: bool = False

    @model_validator(mode="after")
    def _quotas_can_be_met(self) -> Self:
        if self.kappa is not None and self.kappa * self.chains > 1 + 1e-9:
            raise ValueError(f"{self.chains} chains cannot each have a share kappa = {self.kappa}")
        return self

    @property
    def share(self) -> float:
        """κ. By default, all chains get equally many images of each rank."""
        return 1 / self.chains if self.kappa is None else self.kappa


class Clustering(ChainSettings, OnData):
    init: str
    seeds: PositiveInt | None = None  # by default, as many as `init` has
