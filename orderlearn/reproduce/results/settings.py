"""Settings of the `report` stage."""

from pydantic import Field

from orderlearn.core.settings import Settings


class ReportSettings(Settings):
    headline: tuple[str, ...] = ()
    # The supplement's tables show the runs `<this>_<method>`, and this one for order learning.
    supplement: str = "utk_21_60"
    # The paper's tables look runs up by name. Here another run can take a name's place.
    stand_ins: dict[str, str] = Field({})
