"""What 8-bit integers cost in error, on the datasets that are not faces."""

from pathlib import Path

import numpy as np
from scipy.stats import sem

from benchmarks.data import crops_of, files_of
from benchmarks.embed import left_out
from orderlearn.encoders.frozen import FrozenEncoder
from orderlearn.encoders.hub import pinned
from orderlearn.encoders.settings import DEFAULT_ENCODER, EncoderSettings

DATASETS = ("coffee", "elpv", "websites")


def compare(scratch: Path, images: int) -> dict[str, float]:
    """Return each dataset's rise in MAE and its standard error, as shares of the MAE in floats."""
    settings = pinned(EncoderSettings(encoder=DEFAULT_ENCODER, spreads=True))
    encoders = [FrozenEncoder(settings.with_changes(int8=int8)) for int8 in (True, False)]
    found: dict[str, float] = {}
    for name in DATASETS:
        rows = files_of(name, scratch / name).sample(frac=1, random_state=0)[:images]
        crops, labels = crops_of(rows["path"], settings.size), rows["label"].to_numpy()
        rounded, exact = (np.abs(left_out(labels, own(crops)) - labels) for own in encoders)
        rises = (rounded - exact) / exact.mean()
        found |= {name: rises.mean(), f"{name}_standard_error": sem(rises)}
        found[f"{name}_images"] = len(rows)
    return found
