"""The words that reports use for a model's labels, method, encoder and rule."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from orderlearn.encoders.settings import EncoderSettings
from orderlearn.models.card import Card
from orderlearn.order.rule import Rule

UNITS = {"age": " (years)", "grade": " (grades)", "label": "", "score": ""}


def label_noun(card: Card) -> str:
    if card.grades:
        return "grade"
    if not card.has_scale:
        return "score"
    return "age" if card.ranks_are_ages else "label"


def votes_verdict(scores: Mapping[str, Any]) -> str:
    """Describe the result of `vote_scores`."""
    right = "Too few comparisons lie between two unseen images to test the model."
    if scores["n"]:
        right = (
            f"The model gets {scores['accuracy']:.1%} of {scores['n']:,} comparisons between "
            "unseen images right, leaving out the answer similar."
        )
    if scores["agreement"] is None:
        return f"{right} No pair was judged twice, so the judgments' own agreement is unknown."
    return (
        f"{right} Two judgments of the same pair agree {scores['agreement']:.1%} of the time, on "
        f"{scores['repeated_pairs']:,} repeated pairs."
    )


def label_name(label: float, grades: Sequence[str]) -> str:
    if grades:
        return grades[min(max(int(label + 0.5), 0), len(grades) - 1)]
    return f"{label:z.0f}" if abs(label) >= 1000 else f"{label:z.4g}"


def class_names(card: Card, ranks: Iterable[float]) -> list[str]:
    """Name classes with just enough decimals to tell neighbouring ones apart."""
    step = min(high - low for low, high in pairwise(card.ranks))
    digits = max(0, math.ceil(-math.log10(step) - 1e-9))
    return [label_name(round(rank, digits), card.grades) for rank in ranks]


def range_name(lowest: float, highest: float, grades: Sequence[str]) -> str:
    ends = dict.fromkeys(label_name(end, grades) for end in (lowest, highest))
    return (" to " if grades or lowest < 0 else "–").join(ends)


def method_name(card: Card) -> str:
    return f"{card.label}, {len(card.chains)}CH" if len(card.chains) > 1 else card.label


def encoder_name(settings: EncoderSettings) -> str:
    how = "trained end to end" if settings.trained else "frozen"
    names = (f"{own.encoder} at {own.size} px" for own in reversed(settings.members))
    return f"{' with '.join(names)}, {how}"


def rule_name(rule: Rule) -> str:
    votes = "hard votes" if rule.votes == "hard" else "summed probabilities"
    return f"{votes}, {'two steps' if rule.two_step else 'all comparisons'}"
