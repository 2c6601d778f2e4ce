"""The commands' options, and their conversion to the settings that the pipeline uses."""

from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from orderlearn.api.outputs import check_out
from orderlearn.core.errors import UserError
from orderlearn.core.settings import Settings, suggestion
from orderlearn.data.faces.settings import AlignSettings
from orderlearn.data.own_data.layout import Layout
from orderlearn.encoders.hub import pinned
from orderlearn.encoders.settings import DEFAULT_ENCODER, SIGLIP, EncoderSettings
from orderlearn.methods import registry
from orderlearn.methods.language.axis import Axis
from orderlearn.methods.language.tower import TextTower
from orderlearn.methods.method import Task
from orderlearn.models.card import Preprocessing
from orderlearn.order.grading import MOST_GRADES, levels_of
from orderlearn.order.ranks import look_like_ages
from orderlearn.order.relations import Scale
from orderlearn.training.settings import MethodSettings

SIGLIPS = (DEFAULT_ENCODER, SIGLIP)
DEGRADE_EVERY = 8
MIN_STEPS = 300  # An epoch over a hundred images is one step, which is too few to learn from.
METHOD_OPTIONS = {"chains", "scale", "tau", "epochs", "lr", "balanced"}
DEFAULT = "order_ridge"
# It sees the picture in more detail, and its errors differ from a transformer's.
HIGH_EFFORT = (EncoderSettings(encoder="timm/efficientnet_b0.ra_in1k", size=448, spreads=True),)


def without_none(options: dict[str, Any]) -> dict[str, Any]:
    """The command passes None for an option that was left out, which then takes its default."""
    return {key: value for key, value in options.items() if value is not None}


class TableOptions(Layout):
    """The options for reading labelled images."""

    keep_outliers: bool = False
    order: tuple[str, ...] | str = ()


def table_options(options: dict[str, Any], out: Path | None, overwrite: bool) -> TableOptions:
    chosen = TableOptions.parse(without_none(options))
    if out is not None:
        check_out(out, overwrite)
    return chosen


class EncoderOptions(Settings):
    """The options that turn images into features. Every command that takes them shares a cache."""

    faces: bool = False
    encoder: str | None = None
    size: int = Field(224, ge=16, le=1024)

    def encoder_settings(self, default: str, trained: bool = False) -> EncoderSettings:
        name = self.encoder or default
        # A local encoder gets an absolute path, so that the model loads from any directory.
        local = name != "small" and Path(name, "config.json").is_file()
        return EncoderSettings(
            encoder=str(Path(name).resolve()) if local else name,
            size=self.size,
            trained=trained,
            # The accuracy lost to int8 has only been measured for these encoders.
            int8=name in SIGLIPS and not trained,
        )

    def preprocessing(self, encoder: EncoderSettings | None = None) -> Preprocessing:
        encoder = pinned(encoder or self.encoder_settings(DEFAULT_ENCODER))
        size = max(member.size for member in encoder.members)
        return Preprocessing(alignment=AlignSettings(faces=self.faces, size=size), encoder=encoder)


class ImageOptions(EncoderOptions):
    """The options of `sort` and `judge`, which need no model."""

    low: str | None = None
    high: str | None = None

    @model_validator(mode="after")
    def _has_both_sentences(self) -> Self:
        if (self.low is None) != (self.high is None):
            raise ValueError("--low and --high go together")
        return self

    def axis(self, preprocessing: Preprocessing) -> Axis | None:
        if self.low is None or self.high is None:
            return None
        encoder = preprocessing.encoder
        return Axis(TextTower(encoder.encoder, revision=encoder.revision), self.low, self.high)


class FitOptions(TableOptions, EncoderOptions, extra="allow"):
    """The options of `fit`. Any option that is not listed here is a setting of the method."""

    comparisons: Path | None = None
    ranks: tuple[float, ...] | str = ()
    end_to_end: bool = False
    sample: PositiveInt | None = None
    method: str = ""
    effort: Literal["normal", "high"] = "normal"
    folds: int | None = Field(None, ge=2, le=100)
    report: Path | None = None
    balanced: bool = False
    seed: int = Field(0, ge=0, lt=2**32)
    chains: Literal["group"] | PositiveInt = 1
    scale: Scale | None = None
    tau: float | None = Field(None, ge=0)
    epochs: PositiveInt | None = None
    lr: PositiveFloat | None = None

    @property
    def method_name(self) -> str:
        """Chains, a trained encoder and the paper's literal recipe are for the comparator alone."""
        own = (self.model_extra or {}).keys() & {"literal", "clustering"}
        return self.method or ("order" if own or self.end_to_end or self.chains != 1 else DEFAULT)

    def task(self, labels: np.ndarray, grades: tuple[str, ...]) -> Task:
        ages = self.faces and not grades and len(labels) > 0 and look_like_ages(labels)
        default = registry.method(self.method_name).default_encoder
        encoder = self.encoder_settings(default, self.end_to_end)
        # Blur and fading leave an age unchanged, but they may change other kinds of label.
        if ages and not self.end_to_end:
            encoder = encoder.with_changes(degrade_every=DEGRADE_EVERY)
        if not ages and registry.method(self.method_name).validates_itself:
            encoder = encoder.with_changes(spreads=True)  # They tell nothing more about an age.
        if self.effort == "high":
            if self.end_to_end:
                raise UserError("--effort high adds a frozen encoder, so it excludes --end-to-end")
            encoder = encoder.with_changes(beside=HIGH_EFFORT)
        if self.balanced and not (len(labels) and levels_of(labels)):
            raise UserError(f"--balanced is for labels of at most {MOST_GRADES} grades")
        return Task(labels, grades, ages, encoder)

    def settings(self, task: Task) -> MethodSettings:
        method = registry.method(self.method_name)
        known = method.settings_type.model_fields.keys() - {"seeds"}
        own = self.model_dump(
            include={*METHOD_OPTIONS, *(self.model_extra or ())}, exclude_none=True
        )
        defaults = {k: v for k, v in self._training_defaults(task).items() if k in known}
        values = method.choose_settings(task, defaults | own | {"method": self.method_name})
        if key := min(values.keys() - known, default=None):
            hint = suggestion(key, {*known, *type(self).model_fields} - {key})
            raise UserError(f"{key} is no option of the method {self.method_name}{hint}")
        return method.settings_type.parse(values)

    def _training_defaults(self, task: Task) -> dict[str, Any]:
        """Adjust the training defaults, which were tuned for SigLIP on large datasets."""
        values: dict[str, Any] = {} if self.epochs else {"min_steps": MIN_STEPS}
        if task.encoder.encoder not in SIGLIPS:
            values["dropout"] = 0.3  # In validation, DINOv2 and VGG16 did best with less dropout.
        if self.end_to_end and task.encoder.encoder != "small":
            values["lr"] = 1e-4  # This is the paper's rate. A higher one undoes the pretraining.
        return values
