"""Process-wide tuning for the command and the stages. Importing the library does not apply it."""

import atexit
import gc


def tune_garbage_collection() -> None:
    """Collect rarely: scanning the objects of torch and transformers takes 20% of a short run."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
