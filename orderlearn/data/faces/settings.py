"""Settings of the `align` stage."""

from pydantic import Field

from orderlearn.core.settings import Settings


class AlignSettings(Settings):
    faces: bool = False
    size: int = Field(224, ge=16, le=1024)
