"""Settings of the `baseline` stage."""

from typing import Literal

from orderlearn.training.settings import OnData, Training

Method = Literal["mv", "dex", "or_cnn"]


class BaselineSettings(Training):
    method: Method = "mv"


class Baseline(BaselineSettings, OnData):
    pass
