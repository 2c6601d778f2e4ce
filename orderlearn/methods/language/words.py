"""Ranks in words. SigLIP's tokenizer drops punctuation, and would read −2.5 as 25."""

import re
from collections.abc import Sequence

SPELLINGS = {r"(?<=\d)[.,](?=\d)": "point", r"\+": "plus", r"^[-−]|[-−]$": "minus", r"[-_/]": ""}


def rank_words(ranks: Sequence[float], grades: Sequence[str] = ()) -> list[str]:
    """Grades by name, and numbers with the fewest decimals that tell them apart.

    >>> rank_words([-0.52, 0.01, 0.54]), rank_words([0, 1], ["A-", "very_good+"])
    (['minus 0 point 5', '0', '0 point 5'], ['A minus', 'very good plus'])
    """
    if grades:
        return [_spelt(grades[round(rank)]) for rank in ranks]
    step, digits = (ranks[-1] - ranks[0]) / (len(ranks) - 1), 0
    while 10**-digits > step * (1 + 1e-9) or len({round(r, digits) for r in ranks}) < len(ranks):
        digits += 1
    numbers = (f"{rank:z.{digits}f}" for rank in ranks)
    return [_spelt(text.rstrip("0").rstrip(".") if digits else text) for text in numbers]


def _spelt(name: str) -> str:
    for pattern, word in SPELLINGS.items():
        name = re.sub(pattern, f" {word} ", name)
    return " ".join(name.split())
