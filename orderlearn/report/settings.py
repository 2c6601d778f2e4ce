"""Settings of the `report` stage."""

from pydantic import Field

from orderlearn.core.settings import Settings


class ReportSettings(Settings):
    headline: tuple[str, ...] = ()
    # The paper's tables look runs up by name. Here another run can take a name's place.
    stand_ins: dict[str, str] = Field({})
