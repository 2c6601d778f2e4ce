"""For a process that is orderlearn's own: a command or a stage."""

import atexit
import gc


def tune_garbage_collection() -> None:
    """Looking over the objects of torch and transformers would take a fifth of a short run."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
