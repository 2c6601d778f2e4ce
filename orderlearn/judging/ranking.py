"""What the answers so far say about the order of a folder, and which pair to ask about next."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from orderlearn.order.bradley_terry import Prior, Scores, fit_scores
from orderlearn.order.components import principal_components
from orderlearn.order.metrics import spearman
from orderlearn.order.votes import Votes

COMPONENTS = 128
# A few hundred answers are too few to choose these, so they are the best of simulated sessions.
PRIOR, TILT = Prior(), -3
SENTENCES = 0.5  # The standard deviation of the scores that --low and --high start from.
FEWEST_RECENT = 25
SETTLED = 0.99


class Ranking(NamedTuple):
    """The images as the model sees them. One that is not yet embedded has an average look."""

    x: np.ndarray  # [N, K]
    start: np.ndarray  # [N]; each image's score before any answer

    @classmethod
    def blank(cls, images: int) -> "Ranking":
        return cls(np.zeros((images, 0)), np.zeros(images))

    @classmethod
    def of(
        cls, images: int, rows: Sequence[int], features: np.ndarray, hints: np.ndarray | None = None
    ) -> "Ranking":
        """Use the features of these rows, and perhaps their scores between two sentences."""
        known = principal_components(features, COMPONENTS, TILT).project(features)
        x, start = np.zeros((images, known.shape[1])), np.zeros(images)
        x[rows] = known
        if hints is None:
            return cls(x, start)
        start[rows] = SENTENCES * (hints - hints.mean()) / (hints.std() + 1e-9)
        # They are a feature too, so that the answers can strengthen them or overrule them.
        return cls(np.c_[x, start], start)

    def scores(self, votes: Votes) -> Scores:
        return fit_scores(self.x, votes, PRIOR, self.start)

    def stability(
        self, votes: Votes, scores: Scores, images: np.ndarray
    ) -> tuple[int, float] | None:
        """Return a number of recent answers, and Spearman's ρ to the order without them."""
        recent = max(FEWEST_RECENT, len(votes.first) // 5)
        if len(votes.first) < 2 * recent:
            return None
        earlier = self.scores(votes.take(slice(-recent)))
        return recent, spearman(earlier.mean[images], scores.mean[images]) or 0.0
