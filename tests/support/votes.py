"""Made-up comparisons."""

import numpy as np

from orderlearn.data.datasets.drawing import draw_scene
from orderlearn.order.bradley_terry import probabilities
from orderlearn.order.votes import ANSWERS, Votes


def drawn_votes(scores, count, random, threshold=0):
    """Votes on random pairs, by a judge who follows the Bradley–Terry model."""
    first = random.integers(len(scores), size=count)
    second = (first + random.integers(1, len(scores), count)) % len(scores)
    p = probabilities(scores[first] - scores[second], threshold)
    return Votes(first, second, random.multinomial(1, p).astype(float))


def draw_fruit(folder, count, seed=0):
    """Draw fruit of even steps of ripeness, which their names give in hundredths."""
    folder.mkdir(parents=True, exist_ok=True)
    files = [folder / f"{n:03}_{100 * n // count:02}.jpg" for n in range(count)]
    for number, file in enumerate(files):
        draw_scene(ripeness(file) / 100, 1000 * seed + number).save(file)
    return files


def ripeness(file):
    return int(str(file)[-6:-4])


def write_pairs(path, files, count, seed=0):
    scores = np.array([ripeness(file) for file in files]) / 10
    votes = drawn_votes(scores, count, np.random.default_rng(seed), threshold=1)
    names = [file.relative_to(path.parent).as_posix() for file in files]
    lines = [f"{names[a]},{names[b]},{ANSWERS[c.argmax()]}" for a, b, c in zip(*votes, strict=True)]
    path.write_text("\n".join(["first,second,answer", *lines]) + "\n")
    return path
