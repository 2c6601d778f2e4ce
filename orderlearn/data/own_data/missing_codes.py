"""Detecting numbers that stand for "unknown" in the labels, such as −1, 99 or a year among ages.

Distance alone cannot tell them from real data, since the highest price or count is often far above
the next. So a gap is judged against the gaps between the labels just before it.
"""

import numpy as np
import pandas as pd

from orderlearn.core.errors import UserError, some
from orderlearn.core.progress import note

SHORT_CODES = (9, 77, 88, 98, 99)  # These are often real labels too.
LONG_CODES: tuple[float, ...] = (99.9, 255, 777, 888, 998, 999, 999.9, 8888, 9998, 65535, 2**31 - 1)
LONG_CODES += tuple(10**digits - 1 for digits in range(4, 11))
YEARS = (1900, 2100)
FAR = 5  # A gap is large if it is this many times the range of the other labels.
TAIL = 30  # A gap is compared with the gaps between at most this many labels below it.
MAX_CODES = 200  # At most this many distinct values at each end can be codes.


def check_missing_codes(
    rows: pd.DataFrame, keep_outliers: bool, known: np.ndarray | bool = False
) -> None:
    """Refuse labels that look like codes for "missing", or with `keep_outliers` only warn.

    `known` marks labels that the caller already knows to be impossible.
    """
    labels = rows["label"].to_numpy()
    if not (is_code := missing_codes(labels) | known).any():
        return
    found = rows[is_code].groupby("label")["place"].unique()
    codes = some(f"{label:.15g} ({some(places)})" for label, places in found.items())
    text = (
        f'Some labels look like codes for "missing", since the others run from'
        f" {labels[~is_code].min():.15g} to {labels[~is_code].max():.15g}: {codes}"
    )
    if not keep_outliers:
        raise UserError(
            f"{text}. Leave a label blank if it is unknown. If these are real, add --keep-outliers."
        )
    note(text)


def missing_codes(labels: np.ndarray) -> np.ndarray:
    """Return a mask of the labels that look like codes for "missing".

    >>> labels = np.array([0, 1, 2, 3, 4] * 5 + [-99, 99])
    >>> labels[missing_codes(labels)].tolist()
    [-99, 99]
    """
    is_code = _negative_codes(labels) | _spike_at_99(labels)
    while True:
        before = is_code.sum()
        for signed in (labels, -labels):
            # A code at the other end would make the range of the real labels seem wide.
            others = ~is_code & ~np.isin(-signed, SHORT_CODES[1:] + LONG_CODES)
            is_code |= signed > _highest_real(np.sort(signed[others]))
        if is_code.sum() == before:
            # Where −99 is a code, so is 99.
            return is_code | np.isin(labels, -labels[is_code & (labels <= -99)])


def _negative_codes(labels: np.ndarray) -> np.ndarray:
    """Find −1, −9 and the like where nothing else is negative. Scales such as −1, 0, 1 pass."""
    negative, rest = labels < 0, np.unique(labels[labels >= 0])
    if len(rest) < 2 or not np.isin(-labels[negative], (1, *SHORT_CODES, *LONG_CODES)).all():
        return np.zeros_like(negative)
    is_scale = np.isin(rest, (0, 1, 2)).all() and 0 in rest and (labels >= -1).all()
    is_mirrored = np.isin(-labels, rest[-1]).any() and len(rest) == 2
    return negative & (not is_scale and not is_mirrored)


def _spike_at_99(labels: np.ndarray) -> np.ndarray:
    """Mark 99 as a code if, among ages, it is as common as all other labels over 85 together."""
    spike = labels == 99
    rest = labels[~spike]
    are_like_ages = len(np.unique(rest)) >= 20 and not (rest % 1).any() and np.median(rest) < 50
    return spike & (are_like_ages and spike.sum() >= max(5, (rest > 85).sum()))


def _highest_real(ordered: np.ndarray) -> float:
    """Return the highest label that is not a code, or infinity if there are no codes."""
    distinct, starts = np.unique(ordered, return_index=True)
    for i in range(max(2, len(distinct) - MAX_CODES), len(distinct)):
        if _are_codes(ordered[starts[i] :], ordered[: starts[i]], distinct[:i]):
            return float(distinct[i - 1])
    return np.inf


def _are_codes(above: np.ndarray, rest: np.ndarray, distinct: np.ndarray) -> bool:
    """Decide whether the labels `above` a gap are codes. Usual codes and years need less evidence.

    All three arrays are sorted, and `distinct` holds each value of `rest` once.
    """
    gap, spread = above[0] - rest[-1], rest[-1] - rest[0]
    if gap <= 3 * (step := float(np.median(np.diff(distinct[-TAIL:])))):
        return False
    has_top_grade = len(distinct) > 2 and (rest == rest[-1]).sum() >= max(3, len(rest) / 20)
    are_prices = len(distinct) > 3 and np.mean(np.floor(distinct) % 10 == 9) > 0.4
    if np.isin(above, SHORT_CODES + LONG_CODES).all() and not are_prices:
        is_long = np.isin(above, LONG_CODES).all()
        is_far = gap >= (1 if is_long or has_top_grade else FAR) * spread
        if is_far or _gap_probability(above, rest, step) < 2e-3:
            return True
    if gap <= FAR * spread or len(above) >= len(rest):
        return False
    are_whole = not (distinct % 1).any() and not (above % 1).any()
    if are_whole and YEARS[0] <= above[0] and above[-1] <= YEARS[1] and rest[-1] < YEARS[0] / 10:
        return True
    # On a logarithmic scale, even the tail of a power law thins out exponentially.
    base = 0 if rest[0] > 0 else rest[0] - step
    logs = [np.log(values - base) for values in (above, rest, distinct)]
    log_steps = np.diff(logs[2][-TAIL:])
    # Evenly spaced logarithms, such as doses of 1, 10 and 100, are real labels.
    is_even = logs[0][0] - logs[1][-1] <= 2 * np.median(log_steps)
    chance = _gap_probability(logs[0], logs[1], float(np.median(log_steps)))
    return not is_even and bool(has_top_grade or chance < 1e-4)


def _gap_probability(above: np.ndarray, rest: np.ndarray, step: float) -> float:
    """Return the probability of so wide a gap under `above`, if the tail is exponential.

    In such a tail, the gap under the i-th highest value, times i, is exponentially distributed with
    one mean for every i. The mean is estimated from the highest values of the rest.
    """
    count = min(TAIL, max(1, len(rest) // 2))
    threshold = rest[-count - 1] - step / 2  # Rounded labels may lie half a step lower.
    total = (rest[-count:] - threshold).sum() + len(above) * (rest[-1] - threshold)
    return float((1 + len(above) * (above[0] - rest[-1]) / total) ** -count)
