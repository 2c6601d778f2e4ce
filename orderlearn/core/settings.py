"""Settings that pydantic validates, with one-line error messages."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Self, get_args, get_origin

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError
from ruamel.yaml import YAML, YAMLError

from orderlearn.core.errors import UserError


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    def with_changes(self, **changes: Any) -> Self:
        """Return a validated copy in which these fields have new values."""
        return self.model_validate({**dict(self), **changes})

    @classmethod
    def parse(cls, values: Any, where: str = "") -> Self:
        """Validate `values`. An error message names the bad key under the section `where`."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            # A misspelt key is reported as both unknown and missing. The first is more helpful.
            fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
            key = ".".join(str(part) for part in (where, *fault["loc"]) if part != "")
            problem = fault["msg"].removeprefix("Value error, ")
            if fault["type"] == "extra_forbidden":
                *parents, last = fault["loc"]
                problem = f"unknown key{suggestion(str(last), _keys_at(cls, parents))}"
            elif not isinstance(fault["input"], dict):
                problem += f", not {fault['input']!r}"
            raise UserError(f"{key}: {problem}" if key else problem) from None


def _ascending(bounds: tuple[float, float]) -> tuple[float, float]:
    if bounds[0] >= bounds[1]:
        raise ValueError("should be [lowest, highest]")
    return bounds


Range = Annotated[tuple[float, float], AfterValidator(_ascending)]


def _keys_at(kind: Any, path: list[str | int]) -> Iterable[str]:
    for part in path:
        kind = get_args(kind)[1] if get_origin(kind) is dict else kind.model_fields[part].annotation
        if get_origin(kind) is UnionType:  # The section is optional.
            kind = get_args(kind)[0]
    return kind.model_fields


def suggestion(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name, list(known), n=1)
    return f"; did you mean {close[0]}?" if close else ""


def read_yaml(path: Path) -> dict[str, Any]:
    """Read YAML 1.2, as DVC does: `1e-4` is a number."""
    try:
        values = YAML(typ="safe").load(path)
    except (OSError, YAMLError) as error:
        raise UserError(f"Cannot read {path}: {' '.join(str(error).split())}") from None
    if not isinstance(values, dict):
        raise UserError(f"{path} must hold a mapping of sections")
    return values
