"""Settings of the `embed` stage."""

from pydantic import Field

from orderlearn.core.settings import Settings


class EncoderSettings(Settings):
    encoder: str = Field(min_length=1)
    size: int = Field(224, ge=16, le=1024)
    margin: int = Field(0, ge=0)
    depths: int = Field(4, ge=1, le=4)
    trained: bool = False
    int8: bool = False


class Embedding(EncoderSettings):
    dataset: str
