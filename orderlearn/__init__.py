"""Rank images by comparing them with references: older, similar or younger?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from orderlearn.core.errors import UserError
from orderlearn.core.startup import tune_torch

if TYPE_CHECKING:
    from orderlearn.api.fitting import fit
    from orderlearn.api.judging import judge
    from orderlearn.api.model import Model, load
    from orderlearn.api.sorting import sort
    from orderlearn.core.hardware import use_device

__all__ = ["Model", "UserError", "fit", "judge", "load", "sort", "use_device"]

_MODULES = {
    "fit": "api.fitting",
    "judge": "api.judging",
    "load": "api.model",
    "Model": "api.model",
    "sort": "api.sorting",
    "use_device": "core.hardware",
}

tune_torch()


def __getattr__(name: str) -> Any:
    # Each is imported on first use, so that a command waits only for the libraries that it needs.
    if name in _MODULES:
        return getattr(import_module(f"orderlearn.{_MODULES[name]}"), name)
    raise AttributeError(f"module 'orderlearn' has no attribute {name!r}")
