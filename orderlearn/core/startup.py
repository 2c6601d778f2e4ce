"""Process-wide tuning for the command and the stages."""

import atexit
import gc
import os


def tune_garbage_collection() -> None:
    """Collect rarely: scanning the objects of torch and transformers takes 20% of a short run."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def tune_torch() -> None:
    """Set the variables that torch's libraries read as they load, unless the user has."""
    # An idle OpenMP thread would spin for milliseconds. If another program has taken a core, it
    # then keeps the thread that it waits for from running.
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ.setdefault("GOMP_SPINCOUNT", "1000")
        os.environ.setdefault("KMP_BLOCKTIME", "0")
    # cuBLAS gives the same sums in every run only with a workspace of a fixed size.
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    # A Mac's GPU lacks a few operators. With this, they run on its CPU.
    os.environ.setdefault("PYTORCH_ENABLE_MPS_FALLBACK", "1")
