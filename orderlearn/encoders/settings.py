"""Settings of the `embed` stage."""

from typing import Self

from pydantic import Field, PositiveInt, model_validator

from orderlearn.core.settings import Settings

DEFAULT_ENCODER = "google/siglip2-base-patch16-224"
SIGLIP = "google/siglip-base-patch16-224"
OWN = "distilled"  # This names the encoder that a distilled model holds.


def may_read_text(encoder: str) -> bool:
    """Check whether the model could have a text encoder, as only Hugging Face models can."""
    return encoder.partition("/")[0] not in ("small", "timm", OWN)


class EncoderSettings(Settings):
    encoder: str = Field(min_length=1)
    # A branch, tag or commit on the Hugging Face Hub. A saved model holds the commit that it used.
    revision: str | None = Field(None, pattern=r"^\w[\w./-]*$")
    size: int = Field(224, ge=16, le=1024)
    margin: int = Field(0, ge=0)
    depths: int = Field(4, ge=1, le=6)
    spreads: bool = False  # Each feature's deviation over the picture is kept beside its mean.
    trained: bool = False
    int8: bool = False
    degrade_every: PositiveInt | None = None
    beside: tuple["EncoderSettings", ...] = ()  # Their features come before this encoder's.

    @model_validator(mode="after")
    def _suits_cached_features(self) -> Self:
        if self.trained and self.degrade_every:
            raise ValueError("degrade_every is for cached features, not for a trained encoder")
        if self.beside and any(member.trained for member in self.members):
            raise ValueError("beside is for cached features, not for a trained encoder")
        return self

    @property
    def members(self) -> list["EncoderSettings"]:
        """The single encoders, in the order of their features."""
        others = [member for other in self.beside for member in other.members]
        return [*others, self.model_copy(update={"beside": ()})]

    def degraded_rows(self, count: int) -> range:
        """Return the indices of the crops that also get a degraded view, as an augmentation."""
        return range(0, count, self.degrade_every) if self.degrade_every else range(0)


class Embedding(EncoderSettings):
    dataset: str
