"""What the stages share: their params and their arguments."""

from pathlib import Path
from typing import Any

import click

from orderlearn.core.settings import read_yaml

PATH = click.Path(path_type=Path)


def params() -> dict[str, Any]:
    return read_yaml(Path("params.yaml"))


def out_folder(command: Any) -> Any:
    """The last argument: the folder to write to."""

    def create(_context: click.Context, _argument: click.Parameter, path: Path) -> Path:
        path.mkdir(parents=True, exist_ok=True)
        return path

    return click.argument("out", type=PATH, callback=create)(command)
