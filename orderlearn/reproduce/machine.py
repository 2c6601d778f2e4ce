"""Describing the hardware and libraries behind a result, without naming the machine or user."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any

import psutil

LIBRARIES = ("torch", "torchvision", "timm", "transformers", "numpy", "pandas", "pillow", "dvc")


def describe_machine() -> dict[str, Any]:
    # torch is slow to import.
    import torch

    from orderlearn.core import hardware

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return {
        "cpu": _cpu_model(),
        "cores": cores,
        "memory_gib": round(psutil.virtual_memory().total / 2**30),
        "gpu": torch.cuda.get_device_name() if hardware.device().type == "cuda" else None,
        "number_format": "bf16" if hardware.gains_from_bf16() else "fp32",
        "int8_where_params_allow": hardware.gains_from_int8(),
        "versions": {"python": platform.python_version(), **{n: version(n) for n in LIBRARIES}},
    }


def _cpu_model() -> str:
    info = Path("/proc/cpuinfo")
    found = info.exists() and re.search(r"^model name\s*:\s*(.+)", info.read_text(), re.MULTILINE)
    return found[1] if found else platform.processor() or platform.machine()
