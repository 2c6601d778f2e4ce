"""Reduce 10- to 32-bit and floating-point pixels to 8 bits.

A file seldom says which value is white: a 12-bit camera writes 16-bit files. Stretching each
image to its own range would erase the differences in brightness that a label may depend on, so
an image gets the smallest of a few usual ranges that holds it.
"""

import math

import numpy as np

WHITES = (1, 2**8 - 1, 2**10 - 1, 2**12 - 1, 2**14 - 1, 2**16 - 1)
SAMPLE = 1_000_000  # The range is judged on about this many pixels.
OUTLIERS = 16  # So many distinct values at each end may be hot pixels or burnt-in markers.
OVERSHOOT = 1.1  # Filters push floats a little past their range.


def to_eight_bits(values: np.ndarray) -> np.ndarray:
    """Map (height, width) or (height, width, channels) to uint8. Channels share one range."""
    sample = subsampled(values)
    sample = sample[np.isfinite(sample)]
    black, white = _range(sample) if sample.size else (0, 1)
    if values.dtype.kind in "iu" and black == 0 and white in WHITES[1:-1]:
        # Dropping the low bits undoes both ways of widening 8 bits: shifting and scaling.
        return (values.clip(0) // np.int32((white + 1) // 256)).clip(0, 255).astype(np.uint8)
    return scaled(values, black, white)


def scaled(values: np.ndarray, black: float, white: float) -> np.ndarray:
    """Map `black` to 0 and `white` to 255, clipping what lies beyond. NaN becomes black."""
    levels = values.astype(np.result_type(values, np.float32)).clip(black, white)
    levels -= black
    levels *= 255 / (white - black)
    return np.nan_to_num(levels, copy=False).round().astype(np.uint8)


def subsampled(values: np.ndarray) -> np.ndarray:
    """Keep every n-th row and column, so that about `SAMPLE` pixels remain."""
    step = math.ceil(math.sqrt(math.prod(values.shape[:2]) / SAMPLE))
    return values[::step, ::step]


def _range(sample: np.ndarray) -> tuple[float, float]:
    """Choose the values that become black and white."""
    levels = np.unique(sample).astype(float)
    low, high = _robust_extremes(sample, levels)
    whole = np.mean(levels == levels.round()) >= 0.5
    reach = max(high, -low) / (1 if whole else OVERSHOOT)
    if low < 0 and -low > high / 10:  # Signed data has zero at mid-grey.
        white = _power_of_two(reach)
        black = -white
    elif exact := _widened_white(levels, reach):
        return 0, exact
    else:
        black, white = 0, next((each for each in WHITES if reach <= each), math.inf)
        if white == math.inf or (not whole and 0 < reach < white / 8):
            white = _power_of_two(reach)
    # A narrow band far from zero, such as temperatures in kelvin, would come out as one tone.
    if white != 1 and (not whole or white not in WHITES) and 0 < high - low < (white - black) / 16:
        return low, high
    return black, white


def _robust_extremes(sample: np.ndarray, levels: np.ndarray) -> tuple[float, float]:
    """Return the lowest and highest values, ignoring outliers.

    Counting distinct values, not pixels, ignores a marker of any size but keeps sparse detail.
    """
    if len(levels) > 2 * OUTLIERS:
        skipped = min(max(OUTLIERS, len(levels) // 100), len(levels) // 4)
        return levels[skipped], levels[-1 - skipped]
    low, high = np.quantile(sample, [0.005, 0.995], method="nearest")
    return float(low), float(high)


def _widened_white(levels: np.ndarray, reach: float) -> float | None:
    """Infer the white level of an image that was widened from 8 bits, from its step size."""
    if len(levels) <= OUTLIERS:
        return None
    white = 255 * np.median(np.diff(levels))
    fitting = (each for each in WHITES if reach <= each and math.isclose(each, white, rel_tol=0.02))
    return next(fitting, None)


def _power_of_two(value: float) -> float:
    return 2.0 ** math.ceil(math.log2(value))
