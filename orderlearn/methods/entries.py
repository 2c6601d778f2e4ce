"""The entries of params.yaml that name a method, such as those under `baselines`."""

from collections.abc import Container
from functools import cache
from typing import Any

from pydantic import create_model

from orderlearn.core.errors import UserError
from orderlearn.methods import registry
from orderlearn.training.settings import OnData

# For each section of entries: the section of their defaults, and the default method.
SECTIONS = {"baselines": ("baseline", "mv"), "prompts": ("prompt", "l2rclip")}


def parse_entry(params: dict[str, Any], section: str, name: str) -> Any:
    """Return the entry as its method's settings, together with `features` and `split`."""
    defaults, usual_method = SECTIONS[section]
    values = {"method": usual_method} | params[defaults] | params[section][name]
    return _parse(values, f"{section}.{name}", own=params[section][name])


def check_defaults(params: dict[str, Any]) -> None:
    """Check each section of defaults alone, so that an error names the place to mend."""
    for defaults, usual_method in SECTIONS.values():
        if values := params[defaults]:
            _parse({"method": usual_method, "features": "", "split": ""} | values, defaults)


def _parse(values: dict[str, Any], where: str, own: Container[str] = ()) -> Any:
    try:
        entry_type = _entry_type(str(values["method"]))
    except UserError as error:
        raise UserError(f"{where}.method: {error.message}") from None
    # A section's defaults serve several methods, so a method skips the keys of the others.
    unused = (key for key in values if key not in entry_type.model_fields and key not in own)
    foreign = [key for key in unused if _is_known(key)]
    return entry_type.parse({key: values[key] for key in values if key not in foreign}, where)


@cache
def _entry_type(method: str) -> Any:
    return create_model("Entry", __base__=(registry.method(method).settings_type, OnData))


def _is_known(key: str) -> bool:
    return any(key in _entry_type(method).model_fields for method in registry.METHODS)
