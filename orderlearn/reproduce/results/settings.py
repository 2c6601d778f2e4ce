"""Settings of the `report` stage, and the run names that its tables may look up."""

from collections.abc import Collection
from functools import cache
from itertools import product
from typing import Self

from pydantic import Field, model_validator

from orderlearn.core.errors import UserError
from orderlearn.core.settings import Settings, suggestion


@cache
def names_in_tables(supplement: str) -> frozenset[str]:
    """The runs that the papers' tables may ask for. Any other name is a misspelling."""
    ablations, rivals = "no_context no_rankformer no_cop mlp l2rclip", "mwr mwr_local drc_orid gol"
    grids = [
        ("ch1 ch2 ch3 ch6 longer_ch1 dex or_cnn aadb morph_a morph_b morph_c morph_d utk_21_60",),
        ("ch1", "hard soft two_step"),
        ("mv", "ch1 ch2 ch3 ch6"),
        ("unsupervised literal literal_unsupervised random", "ch2 ch3 ch6"),
        ("resnet", "ch1 ch2 unsupervised_ch2 random_ch2"),
        ("resnet_mv_ch1 aadb_reg_net clap_zero_shot",),
        ("kappa", "10 20 30 40"),
        ("arithmetic", "0 2 5 7 9"),
        ("geometric", "05 10 15 20 25"),
        ("fgnet", "mv balanced lopo lopo_mc neighbours prior"),
        (f"{supplement} utk_21_60_mv morph_exclusive vgg16_frozen vgg16_trained",),
        (supplement, f"mv dex or_cnn {rivals} zero_shot zero_shot_prior ordinalclip l2rclip_i"),
        (f"{supplement} shots_4", ablations),
        (f"{supplement} shots_4", ablations, "stage_1"),
        (supplement, "batch", "16 32 96 128"),
        ("morph", "a b c d", f"mv dex or_cnn {rivals} l2rclip"),
        ("shots", "1 2 4 8 16 32 64"),
        ("shots", "1 2 4 8 16 32 64", "mv l2rclip l2rclip_i"),
        ("shift", "10_90 20_80 20_90 30_80 30_90 40_80 40_90", "l2rclip l2rclip_i"),
        ("clap", ablations),
        ("hci crowdbeauty", "zero_shot ordinalclip l2rclip"),
    ]
    return frozenset("_".join(parts) for grid in grids for parts in product(*map(str.split, grid)))


class ReportSettings(Settings):
    headline: tuple[str, ...] = ()
    # The supplement's tables show the runs `<this>_<method>`, and this run for order learning.
    supplement: str = Field("utk_21_60", pattern=r"^\w+$")
    # The papers' tables look runs up by name. This maps such a name to a run that takes its place.
    stand_ins: dict[str, str] = Field({})

    @model_validator(mode="after")
    def _stand_ins_are_looked_up(self) -> Self:
        known = names_in_tables(self.supplement)
        for name in self.stand_ins:
            if name not in known:
                raise ValueError(f"stand_ins: no table shows a run {name}{suggestion(name, known)}")
        return self

    def check_supplement(self, runs: Collection[str], splits: Collection[str]) -> None:
        """Refuse a `supplement` that the params set, but that matches no run or split."""
        name, known = self.supplement, [*runs, *self.stand_ins, *splits]
        is_prefix = any(f"{other}_".startswith(f"{name}_") for other in known)
        if "supplement" in self.model_fields_set and not is_prefix:
            raise UserError(f"report.supplement: {name} names no run{suggestion(name, known)}")
