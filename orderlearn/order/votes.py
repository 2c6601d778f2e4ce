"""Judgments of pairs of images, and how often they agree with scores and with each other."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from orderlearn.order.relations import Relation

ANSWERS = ("higher", "similar", "lower")  # These are indexed by `Relation`.


class Votes(NamedTuple):
    """M pairs of images, with how often the first was judged higher, similar and lower."""

    first: np.ndarray = np.zeros(0, int)  # [M]
    second: np.ndarray = np.zeros(0, int)  # [M]
    counts: np.ndarray = np.zeros((0, len(Relation)))  # [M, 3]

    @classmethod
    def of(cls, answers: list[tuple[int, int, int]]) -> "Votes":
        """Build the votes from single answers, each of two images and a `Relation`."""
        first, second, relations = np.array(answers, int).reshape(-1, 3).T
        return cls(first, second, np.eye(len(Relation))[relations])

    def take(self, which: np.ndarray | slice) -> "Votes":
        return Votes(*(part[which] for part in self))

    def joined(self, other: "Votes") -> "Votes":
        return Votes(*map(np.concatenate, zip(self, other, strict=True)))

    def renumbered(self, numbers: np.ndarray) -> "Votes":
        """Give image i the number `numbers[i]`, and drop the pairs of those that get −1."""
        votes = Votes(numbers[self.first], numbers[self.second], self.counts)
        return votes.take((votes.first >= 0) & (votes.second >= 0))

    def incidence(self, images: int) -> sparse.csr_array:
        """Return the matrix [M, images] that turns scores into the difference within each pair."""
        count = len(self.first)
        places = np.tile(np.arange(count), 2), np.r_[self.first, self.second]
        return sparse.csr_array((np.repeat([1.0, -1.0], count), places), (count, images))

    def right(self, scores: np.ndarray) -> np.ndarray:
        """Count the votes for a side that these scores get right, and all votes for a side."""
        higher, _, lower = self.counts.T
        leads = (1 + np.sign(scores[self.first] - scores[self.second])) / 2
        return np.array([leads @ higher + (1 - leads) @ lower, (higher + lower).sum()])

    def agreement(self) -> tuple[float | None, int]:
        """Return how often two votes for a side of one pair agree, and how many pairs have two.

        >>> Votes.of([(0, 1, 0), (1, 0, 2), (0, 1, 2), (1, 2, 0)]).agreement()
        (0.3333333333333333, 1)
        """
        size = (max(self.first.max(initial=0), self.second.max(initial=0)) + 1,) * 2
        winners, losers = np.r_[self.first, self.second], np.r_[self.second, self.first]
        wins = sparse.csr_array((self.counts[:, ::2].T.ravel(), (winners, losers)), size)
        totals = sparse.triu(wins + wins.T, 1).data
        if not (repeated := int((totals >= 2).sum())):
            return None, 0
        every, opposed = (totals * np.maximum(totals - 1, 0)).sum(), (wins * wins.T).sum()
        return float((every - opposed) / every), repeated


def votes_from_labels(labels: np.ndarray, rounds: int, random: np.random.Generator) -> Votes:
    """Compare each labelled image with two others in each round. NaN means no label."""
    labelled = np.flatnonzero(~np.isnan(labels))
    circles = np.array([random.permutation(labelled) for _ in range(rounds)])
    first, second = circles.ravel(), np.roll(circles, 1, axis=1).ravel()
    relations = np.where(labels[first] > labels[second], Relation.GREATER, Relation.SMALLER)
    votes = Votes(first, second, np.eye(len(Relation))[relations])
    return votes.take(labels[first] != labels[second])
