"""Scoring images between two sentences, with no training at all."""

import numpy as np
import torch

from orderlearn.core.errors import UserError
from orderlearn.methods.language.tower import TextTower


class Axis:
    """An image's score is the log odds that it shows the high sentence and not the low one."""

    def __init__(self, tower: TextTower, low: str, high: str) -> None:
        sentences = tower.read([low, high])
        if not sentences.words.any(1).all() or torch.equal(*sentences.ids):
            raise UserError("--low and --high need two different sentences")
        with torch.no_grad():
            ends = tower(sentences.ids, sentences.embeddings)
            self.direction = (tower.scale * (ends[1] - ends[0])).cpu().numpy()
        self.projection = tower.projection.cpu().numpy()

    def __call__(self, features: np.ndarray) -> np.ndarray:
        """Score an encoder's features [N, D], the last of which are its pooled output."""
        shared = features[:, -self.projection.shape[1] :].astype(np.float32) @ self.projection.T
        return shared @ self.direction / np.linalg.norm(shared, axis=1)
