"""How comparisons become an estimate. None of these settings needs training."""

from typing import Literal

from pydantic import PositiveInt

from orderlearn.core.settings import Settings


class Rule(Settings):
    votes: Literal["hard", "soft"] = "soft"
    two_step: bool = False
    per_class: PositiveInt = 5
    total: PositiveInt | None = None


class Posterior(Settings):
    """How much a comparison, and how much the look, decide a reference's weight."""

    similar: float
    alike: float
