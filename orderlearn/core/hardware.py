"""The device and number format that suit this machine."""

import os
import re
from functools import cache

import joblib
import torch

from orderlearn.core.errors import UserError

# torch counts the machine's cores. In a container, threads beyond its quota only wait.
if "OMP_NUM_THREADS" not in os.environ:
    torch.set_num_threads(min(torch.get_num_threads(), joblib.cpu_count()))


def use_device(name: str) -> None:
    """Compute on `auto`, `cpu`, `mps`, `cuda` or `cuda:N`, for the models loaded from now on."""
    _device(name)
    os.environ["ORDERLEARN_DEVICE"] = name


def device() -> torch.device:
    """Return the device that ORDERLEARN_DEVICE names, or else the fastest one."""
    return _device(os.environ.get("ORDERLEARN_DEVICE") or "auto")


@cache
def _device(name: str) -> torch.device:
    if not re.fullmatch(r"auto|cpu|mps|cuda(:\d{1,2})?", name):
        raise UserError(f"The device should be auto, cpu, mps, cuda or cuda:N, not {name!r}")
    counts = {"cuda": torch.cuda.device_count(), "mps": torch.mps.device_count(), "cpu": 1}
    chosen = torch.device(next(filter(counts.get, counts)) if name == "auto" else name)
    if (chosen.index or 0) >= counts[chosen.type]:
        raise UserError(f"PyTorch finds no device {name} on this machine")
    if chosen.index is not None:
        torch.cuda.set_device(chosen)
    return chosen


def free_memory() -> int:
    """Return how many bytes the GPU has to spare."""
    if device().type == "cuda":
        return torch.cuda.mem_get_info()[0]
    return torch.mps.recommended_max_memory() - torch.mps.driver_allocated_memory()


def gains_from_bf16() -> bool:
    if device().type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return _cpu_has("amx_bf16", "avx512_bf16")


def gains_from_int8() -> bool:
    # With AMX, bf16 is as fast and more exact.
    return _cpu_has("avx2") and not _cpu_has("amx_bf16")


def largest_int8_input() -> int:
    """Without VNNI, two products are added in 16 bits, so one of the factors may have only 7.

    That is the input, because its errors cancel in a mean over the tokens, and a weight's do not.
    """
    return 255 if _cpu_has("avx512_vnni", "avx_vnni") else 127


def autocast(wanted: bool = True) -> torch.autocast:
    return torch.autocast(device().type, torch.bfloat16, enabled=wanted and gains_from_bf16())


def _cpu_has(*features: str) -> bool:
    """Check whether this process computes on a CPU, and may use any of these instructions."""
    if os.environ.get("ONEDNN_MAX_CPU_ISA", "").upper() == "AVX2":
        features = tuple(feature for feature in features if feature == "avx2")
    known = torch.cpu.get_capabilities()
    return device().type == "cpu" and any(known.get(feature) for feature in features)
