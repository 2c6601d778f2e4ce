"""Settings of the `prompt` stage."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt, model_validator

from orderlearn.training.settings import OnData, Schedule, Training

Method = Literal["zero_shot", "ordinalclip", "l2rclip_i", "l2rclip"]
Ablation = Literal["no_context", "no_rankformer", "no_cop", "mlp"]
AGE_TEMPLATE = "a {} year old person."


def _has_one_slot(template: str) -> str:
    if template.count("{}") != 1:
        raise ValueError("should hold {} once, where the rank goes")
    return template


Template = Annotated[str, AfterValidator(_has_one_slot)]


class PromptSettings(Training):
    """The schedule's own keys are those of the image side."""

    method: Method = "l2rclip"
    ablation: Ablation | None = None
    chains: None = None
    template: Template = AGE_TEMPLATE
    context: str = "this is a photo of"
    tokens: PositiveInt | None = None
    alpha: float = Field(0.1, gt=0, le=1)
    bases: int = Field(3, ge=2)
    interpolation: Literal["linear", "inverse"] = "linear"
    contrastive_weight: float = Field(0.03, ge=0)
    cop_weight: float = Field(3, ge=0)
    prompt_epochs: PositiveInt = 3
    prompt_lr: PositiveFloat = 1e-3  # at 3e-3, RankFormer can drown the words
    tower_steps: PositiveInt | None = 30

    @model_validator(mode="after")
    def _ablates_l2rclip(self) -> Self:
        if self.ablation and self.method != "l2rclip":
            raise ValueError(f"the ablations are of l2rclip, not of {self.method}")
        return self

    @property
    def prompt_schedule(self) -> Schedule:
        # Decay would pull word embeddings toward no word at all.
        own = {"epochs": self.prompt_epochs, "lr": self.prompt_lr, "weight_decay": 0}
        shared = self.model_dump(include={"batch", "one_cycle"})
        return Schedule(**own, **shared, min_steps=self.tower_steps or 0)


class Prompting(PromptSettings, OnData):
    pass
