"""The state of one run of `judge`, which the server's threads and the encoder's share."""

import hashlib
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from orderlearn.judging.answers import Answer, AnswerFile
from orderlearn.judging.ranking import SETTLED, Ranking
from orderlearn.order.next_pair import next_pair, share_in_order
from orderlearn.order.votes import ANSWERS, Votes
from orderlearn.render.sheet import evenly_spaced

STRIP = 12  # The page shows so many images of the present order.
FEWEST_EMBEDDED = 16  # Until so many images are embedded, pairs come from all of them.


class Session:
    """Images are numbered here. The page knows them by ids, which stay the same in every run."""

    def __init__(self, folder: Path, files: Sequence[Path], answers: AnswerFile) -> None:
        self.folder, self.files, self.answers = folder, files, answers
        self._names = [answers.name_of(file) for file in files]
        self.by_name = {name: image for image, name in enumerate(self._names)}
        self._ids = [hashlib.sha256(bytes(file)).hexdigest()[:20] for file in files]
        self.by_id = {key: image for image, key in enumerate(self._ids)}
        self.ranking = Ranking.blank(len(files))
        self.embedded, self.unusable = np.zeros((2, len(files)), bool)
        self._skipped: list[tuple[int, int, int]] = []
        self._writing = threading.Lock()

    def answer(self, first: int, second: int, answer: str, undo: bool = False) -> None:
        """Record an answer, or take it back. It is on the disk when this returns."""
        with self._writing:
            change = self.answers.undo if undo else self.answers.add
            change(Answer(self._names[first], self._names[second], answer))

    def skip(self, first: int, second: int) -> None:
        self._skipped.append((first, second, 0))

    def answered(self) -> list[tuple[int, int, int]]:
        """The answers about this folder's images. Others stay in the file, but are not used."""
        return [
            (self.by_name[first], self.by_name[second], ANSWERS.index(answer))
            for first, second, answer in self.answers.rows
            if first in self.by_name and second in self.by_name
        ]

    def state(self, showing: Sequence[int] = ()) -> dict[str, Any]:
        """Describe the present order, and choose the pair to follow the one that is showing."""
        ranking, answered = self.ranking, self.answered()
        votes, usable = Votes.of(answered), np.flatnonzero(~self.unusable)
        scores, waiting = ranking.scores(votes), int((~self.embedded & ~self.unusable).sum())
        ready = np.flatnonzero(self.embedded & ~self.unusable)
        ready = ready if len(ready) >= FEWEST_EMBEDDED else usable
        if len(ready) < 2:
            return {"error": "Fewer than two of the images can be used."}
        asked, random = Votes.of(answered + self._skipped), np.random.default_rng()
        pair = next_pair(scores, ready, asked, random, showing)
        stability = None if waiting else ranking.stability(votes, scores, usable)
        order = ready[np.argsort(scores.mean[ready], kind="stable")]
        return {
            "pair": [self.image(image) for image in pair],
            "answers": len(answered),
            "last": [
                {"pair": [self.image(first), self.image(second)], "answer": ANSWERS[relation]}
                for first, second, relation in answered[-1:]
            ],
            "order": [self.image(image) for image in order[evenly_spaced(len(order), STRIP)]],
            "in_order": share_in_order(scores, ready),
            "stability": stability,
            "settled": bool(stability and stability[1] >= SETTLED),
            "images": len(usable),
            "waiting": waiting,
        }

    def image(self, image: int) -> dict[str, str]:
        name = self.files[image].relative_to(self.folder).as_posix()
        return {"id": self._ids[image], "name": name}

    def in_order(self) -> list[tuple[int, float]]:
        """Return each usable image with its score, lowest first."""
        scores = self.ranking.scores(Votes.of(self.answered())).mean
        order = np.argsort(scores, kind="stable")
        return [(image, scores[image]) for image in order[~self.unusable[order]]]
