"""What a Bradley–Terry model stores beside its weights."""

import numpy as np

from orderlearn.methods.order.card import OrderCard
from orderlearn.models.card import Card
from orderlearn.order.calibration import Calibration
from orderlearn.order.relations import Order


class ScoreCard(Card):
    components: int
    threshold: float  # Scores that differ by less than this tend to be called similar.
    own_variance: float  # of the part of a score that no feature explains
    rest_variance: float  # of a weight along any direction beyond the components
    population: tuple[float, ...]  # evenly spaced quantiles of the training images' scores
    calibration: Calibration | None = None
    # The digest, label and score of each image that explanations compare with.
    landmarks: tuple[tuple[str, float, float], ...] = ()

    def on_scale(self, scores: np.ndarray) -> np.ndarray:
        return self.calibration(scores) if self.calibration else scores

    def for_explanations(self) -> OrderCard:
        """Describe the landmarks as references, which is what explanations draw."""
        shared = {name: getattr(self, name) for name in Card.model_fields}
        references = [(digest, label, 0, 0) for digest, label, _ in self.landmarks]
        return OrderCard(**shared, order=Order(scale="arithmetic", tau=0), references=references)
