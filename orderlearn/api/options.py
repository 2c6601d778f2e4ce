"""The options of `fit`, turned into the stages' settings."""

from pathlib import Path
from typing import Any, Literal, Self, get_args

import numpy as np
from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from orderlearn.api import defaults
from orderlearn.data.faces.settings import AlignSettings
from orderlearn.data.own_data.layout import Layout
from orderlearn.encoders.hub import pinned
from orderlearn.encoders.settings import EncoderSettings
from orderlearn.methods.baselines import settings as baselines
from orderlearn.methods.language import settings as language
from orderlearn.models.card import Preprocessing
from orderlearn.order.ranks import look_like_ages
from orderlearn.order.relations import Order, Scale


class TableOptions(Layout):
    """How to read labelled images."""

    keep_outliers: bool = False


class FitOptions(TableOptions):
    faces: bool = False
    encoder: str = defaults.ENCODER
    size: int = Field(224, ge=16, le=1024)
    end_to_end: bool = False
    sample: PositiveInt | None = None
    order: tuple[str, ...] | str = ()
    method: Literal["order", baselines.Method, language.Method] = "order"
    chains: Literal["group"] | PositiveInt = 1
    scale: Scale | None = None
    tau: float | None = Field(None, ge=0)
    template: language.Template | None = None
    ablation: language.Ablation | None = None
    epochs: PositiveInt | None = None
    lr: PositiveFloat | None = None
    seed: int = Field(0, ge=0, lt=2**32)

    @model_validator(mode="before")
    @classmethod
    def _default_encoder(cls, values: dict[str, Any]) -> dict[str, Any]:
        zero_shot = values.get("method") == "zero_shot"
        return {"encoder": defaults.ZERO_SHOT_ENCODER} | values if zero_shot else values

    @model_validator(mode="after")
    def _fit_the_method(self) -> Self:
        if self.method != "order" and self.chains != 1:
            raise ValueError(f"chains belong to order learning, not {self.method}")
        if not self.uses_order and (self.scale or self.tau is not None):
            raise ValueError(f"scale and tau belong to order learning and MWR, not {self.method}")
        if self.template and not self.uses_language:
            raise ValueError(f"a template belongs to language-driven methods, not {self.method}")
        if self.ablation and self.method != "l2rclip":
            raise ValueError(f"an ablation belongs to l2rclip, not {self.method}")
        return self

    @property
    def uses_order(self) -> bool:
        return self.method in ("order", "mwr")

    @property
    def uses_language(self) -> bool:
        return self.method in get_args(language.Method)

    def are_ages(self, labels: np.ndarray) -> bool:
        return self.faces and not self.order and look_like_ages(labels)

    def preprocessing(self, ages: bool) -> Preprocessing:
        # A folder of weights must still be found from wherever the model is used.
        local = self.encoder != "small" and Path(self.encoder, "config.json").is_file()
        encoder = EncoderSettings(
            encoder=str(Path(self.encoder).resolve()) if local else self.encoder,
            size=self.size,
            trained=self.end_to_end,
            # Its cost is measured for these alone.
            int8=self.encoder in defaults.SIGLIPS and not self.end_to_end,
            # An old print shows the same age, but not the same ripeness or sharpness.
            degrade_every=defaults.DEGRADE_EVERY if ages and not self.end_to_end else None,
        )
        alignment = AlignSettings(faces=self.faces, size=self.size)
        return Preprocessing(alignment=alignment, encoder=pinned(encoder))

    def ordering(self, labels: np.ndarray) -> Order:
        return defaults.choose_order(labels, self.are_ages(labels), self.scale, self.tau)

    def prompting(self) -> language.PromptSettings:
        own = self.model_dump(include={"method", "template", "ablation"}, exclude_none=True)
        return language.PromptSettings.parse(self.schedule() | own)

    def schedule(self) -> dict[str, Any]:
        """What differs from the stages' own defaults."""
        values: dict[str, Any] = {"min_steps": defaults.MIN_STEPS}
        if self.epochs:
            values = {"epochs": self.epochs}
        if self.encoder not in defaults.SIGLIPS:
            values["dropout"] = 0.3  # on validation data, DINOv2 and VGG16 want less than SigLIP
        if self.lr:
            values["lr"] = self.lr
        elif self.end_to_end and self.encoder != "small":
            values["lr"] = 1e-4  # the paper's; more would undo the pretraining
        return values
