"""The device and number format that suit this machine."""

from functools import cache

import torch


@cache
def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@cache
def gains_from_bf16() -> bool:
    if device().type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return _cpu_has("amx_bf16", "avx512_bf16")


def gains_from_int8() -> bool:
    # Without VNNI instructions, int8 sums overflow. With AMX, bf16 is fast and more exact.
    vnni = _cpu_has("avx512_vnni", "avx_vnni")
    return device().type == "cpu" and vnni and not _cpu_has("amx_bf16")


def autocast(wanted: bool = True) -> torch.autocast:
    return torch.autocast(device().type, torch.bfloat16, enabled=wanted and gains_from_bf16())


def _cpu_has(*features: str) -> bool:
    return any(torch.cpu.get_capabilities().get(feature) for feature in features)
