"""The hardware and libraries behind a result, with nothing that names the machine or its user."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any

LIBRARIES = ("torch", "torchvision", "timm", "transformers", "numpy", "pandas", "pillow", "dvc")


def describe_machine() -> dict[str, Any]:
    # Only publishing needs torch: the report itself starts without it.
    import torch

    from orderlearn.core import hardware

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return {
        "cpu": _cpu_model(),
        "cores": cores,
        "memory_gib": _memory(),
        "gpu": torch.cuda.get_device_name() if hardware.device().type == "cuda" else None,
        "number_format": "bf16" if hardware.gains_from_bf16() else "fp32",
        "int8_where_params_allow": hardware.gains_from_int8(),
        "versions": {"python": platform.python_version(), **{n: version(n) for n in LIBRARIES}},
    }


def _cpu_model() -> str:
    info = Path("/proc/cpuinfo")
    found = info.exists() and re.search(r"^model name\s*:\s*(.+)", info.read_text(), re.MULTILINE)
    return found[1] if found else platform.processor() or platform.machine()


def _memory() -> int | None:
    if not hasattr(os, "sysconf"):
        return None
    return round(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30)
