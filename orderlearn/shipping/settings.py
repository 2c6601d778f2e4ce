"""Settings of the `distil` command and stage."""

from pydantic import Field, PositiveFloat, PositiveInt

from orderlearn.encoders.settings import OWN, EncoderSettings
from orderlearn.training.settings import OnData, Schedule


class DistilSettings(Schedule):
    student: str = "timm/mobilenetv4_conv_small.e2400_r224_in1k"
    size: int = Field(128, ge=32, le=1024)
    epochs: PositiveInt = 12
    min_steps: int = Field(400, ge=0)
    batch: int = Field(32, ge=2)
    lr: PositiveFloat = 1e-3

    @property
    def encoder(self) -> EncoderSettings:
        return EncoderSettings(encoder=OWN, size=self.size)


class Distillation(DistilSettings, OnData):
    init: str
    dataset: str
