"""How comparisons become an estimate. None of these settings needs training."""

from typing import Literal

from pydantic import PositiveInt

from orderlearn.core.settings import Settings

# The posterior median from the likeness and the prior, or from the prior alone.
Control = Literal["neighbours", "prior"]


class Rule(Settings):
    votes: Literal["hard", "soft"] = "soft"
    two_step: bool = False
    per_class: PositiveInt = 5
    total: PositiveInt | None = None
    # Whether every chain votes, by the probability of its type. The paper takes the likeliest.
    mix: bool = True

    @property
    def allows_posterior(self) -> bool:
        """Hard votes and two steps ask for the paper's rule."""
        return self.votes == "soft" and not self.two_step


class Posterior(Settings):
    """The weights of log p(similar) and of the features' cosine in a reference's score."""

    similar: float
    alike: float
