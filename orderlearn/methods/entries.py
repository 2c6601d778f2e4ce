"""The entries of params.yaml that name a method, such as those under `baselines`."""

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
    try:
        entry_type = _entry_type(str(values["method"]))
    except UserError as error:
        raise UserError(f"{section}.{name}.method: {error.message}") from None
    # A section's defaults serve several methods, so a method skips the keys of the others.
    foreign = [key for key in values if key not in entry_type.model_fields and _is_known(key)]
    own = {key: value for key, value in values.items() if key not in foreign}
    return entry_type.parse(own, f"{section}.{name}")


@cache
def _entry_type(method: str) -> Any:
    return create_model("Entry", __base__=(registry.method(method).settings_type, OnData))


def _is_known(key: str) -> bool:
    return any(key in _entry_type(method).model_fields for method in registry.METHODS)
