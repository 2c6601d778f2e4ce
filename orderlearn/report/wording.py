"""The words that reports use for a model's labels, method, encoder and rule."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from orderlearn.encoders.settings import EncoderSettings
from orderlearn.models.card import Card
from orderlearn.order.rule import Rule

UNITS = {"age": " (years)", "grade": " (grades)", "label": ""}


def label_noun(card: Card) -> str:
    if card.grades:
        return "grade"
    return "age" if card.ranks_are_ages else "label"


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
    return f"{settings.encoder} at {settings.size} px, {how}"


def rule_name(rule: Rule) -> str:
    votes = "hard votes" if rule.votes == "hard" else "summed probabilities"
    return f"{votes}, {'two steps' if rule.two_step else 'all comparisons'}"
