"""Rank images by comparing them with references: older, similar or younger?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from orderlearn.core.errors import UserError

if TYPE_CHECKING:
    from orderlearn.api import Model, fit, judge, load, sort

__all__ = ["Model", "UserError", "fit", "judge", "load", "sort"]


def __getattr__(name: str) -> Any:
    # On first use, so that `--help` and the light stages never wait for torch.
    if name in __all__:
        return getattr(import_module("orderlearn.api"), name)
    raise AttributeError(f"module 'orderlearn' has no attribute {name!r}")
