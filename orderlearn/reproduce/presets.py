"""Switching presets. Each keeps its own params and lock, so nothing is lost or recomputed."""

import shutil
from pathlib import Path

from orderlearn.core.errors import UserError
from orderlearn.core.progress import note
from orderlearn.core.settings import read_yaml

FILES = ("dvc.lock", "params.yaml")


def switch_preset(project: Path, name: str) -> None:
    params = project / "params.yaml"
    current = read_yaml(params).get("preset") if params.exists() else None
    if current == name:
        return
    shelf = project / ".presets"
    known = {path.stem for path in (project / "presets").glob("*.yaml")}
    known |= {path.parent.name for path in shelf.glob("*/params.yaml")}
    if name not in known:
        raise UserError(f"There is no preset {name!r}. There are: {', '.join(sorted(known))}")
    if params.exists():
        _shelve(project, current)
    if (shelf / name / "params.yaml").exists():
        for path in (shelf / name).iterdir():
            path.replace(project / path.name)
        (shelf / name).rmdir()
    else:
        shutil.copyfile(project / "presets" / f"{name}.yaml", params)
    note(f"params.yaml is now the preset {name}")


def note_edits(project: Path, name: str) -> None:
    """The params in use win over the preset's file, which may itself have changed since."""
    shipped = project / "presets" / f"{name}.yaml"
    if shipped.exists() and read_yaml(shipped) != read_yaml(project / "params.yaml"):
        note(f"Using params.yaml, which differs from presets/{name}.yaml. To reset, copy that.")


def _shelve(project: Path, name: object) -> None:
    if not isinstance(name, str) or not name.isidentifier():
        raise UserError("preset: params.yaml needs a plain name here, to be kept under")
    place = project / ".presets" / name
    if (place / "params.yaml").exists():
        # As after `git checkout params.yaml`. Either may hold edits, so both stay.
        spare = next(p for n in range(1, 10**6) if not (p := Path(f"{place}.{n}")).exists())
        place.rename(spare)
        note(f"Earlier params of the preset {name} are in {spare}")
    place.mkdir(parents=True, exist_ok=True)
    for file in FILES:
        if (project / file).exists():
            (project / file).replace(place / file)
