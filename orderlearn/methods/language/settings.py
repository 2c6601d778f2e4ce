"""Settings of the language-driven methods."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt, model_validator

from orderlearn.training.settings import Schedule, Training

Ablation = Literal["no_context", "no_rankformer", "no_cop", "mlp"]
AGE_TEMPLATE = "a {} year old person."
LEAST_BATCHES = 20  # in an update of the prompts. They cost little beside the tower.


def _has_one_slot(template: str) -> str:
    if template.count("{}") != 1:
        raise ValueError("should hold {} once, where the rank goes")
    return template


Template = Annotated[str, AfterValidator(_has_one_slot)]


class PromptSettings(Training):
    """`epochs` and `lr` apply to the image side, and the `prompt_` keys to the text side."""

    method: str = "l2rclip"
    ablation: Ablation | None = None
    chains: None = None
    template: Template = AGE_TEMPLATE
    context: str = "this is a photo of"
    tokens: PositiveInt | None = None
    alpha: float = Field(0.1, gt=0, le=1)
    bases: int = Field(3, ge=2)
    interpolation: Literal["linear", "inverse"] = "linear"
    prior: bool | None = None  # By default, only L2RCLIP's logits take the training labels' prior.
    contrastive_weight: float = Field(1, ge=0)
    cop_weight: float = Field(3, ge=0)
    prompt_epochs: PositiveInt = 20
    prompt_lr: PositiveFloat = 3e-4
    tower_steps: PositiveInt | None = 100
    # An update of stage 1 encodes the sentences of only so many ranks.
    tower_ranks: int | None = Field(5, ge=2)
    tower_tokens: PositiveInt | None = 6  # SigLIP's blocks then work on only so many of their 64.

    @model_validator(mode="after")
    def _ablates_l2rclip(self) -> Self:
        if self.ablation and self.method != "l2rclip":
            raise ValueError(f"an ablation belongs to l2rclip, not to {self.method}")
        return self

    @property
    def prompt_schedule(self) -> Schedule:
        # Weight decay would pull the word embeddings toward zero, which means no word.
        own = {"epochs": self.prompt_epochs, "lr": self.prompt_lr, "weight_decay": 0}
        shared = self.model_dump(include={"batch", "one_cycle"})
        return Schedule(**own, **shared, min_steps=LEAST_BATCHES * (self.tower_steps or 0))
