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
    """The weights in a reference's score, and how the estimate is read off the posterior."""

    similar: float  # of log p(similar)
    alike: float  # of the features' cosine
    prior: float = 1  # With 0, a rank gains nothing from having many references.
    mean: bool = False  # The estimate is the rank nearest the mean, and not the median.
