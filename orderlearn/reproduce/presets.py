"""Switching presets. Each keeps its own params and lock file, so nothing is lost or recomputed."""

from itertools import count
from pathlib import Path

from ruamel.yaml import YAML

from orderlearn.core.errors import UserError
from orderlearn.core.progress import note
from orderlearn.core.settings import read_yaml
from orderlearn.reproduce.dvc_cli import is_running
from orderlearn.reproduce.short_form import expanded_text

FILES = ("dvc.lock", "params.yaml")


def preset_text(project: Path, name: str) -> str:
    """Return the text of `params.yaml` for one of the project's presets."""
    return expanded_text(project / "presets" / f"{name}.yaml", project / "presets")


def use_preset(project: Path, name: str | None) -> None:
    """Make `params.yaml` ready for DVC, after switching to the preset `name` if one is given."""
    params = project / "params.yaml"
    if name and not (params.exists() and read_yaml(params).get("preset") == name):
        _switch(project, name)
    if "studies" in read_yaml(params):  # The user has copied a preset here.
        text = expanded_text(params, project / "presets")
        original = _unused_path(project, "short_form")
        params.replace(original)
        params.write_text(text, "utf-8")
        note(f"Expanded params.yaml for DVC. Its short form is kept as {original}")
    shipped = name and (project / "presets" / f"{name}.yaml").exists()
    if name and shipped and YAML(typ="safe").load(preset_text(project, name)) != read_yaml(params):
        note(f"Using params.yaml, which differs from presets/{name}.yaml. To reset, copy that.")


def _switch(project: Path, name: str) -> None:
    params, stash = project / "params.yaml", project / ".presets"
    stashed = {path.parent.name for path in stash.glob("*/params.yaml")}
    known = stashed | {path.stem for path in (project / "presets").glob("*.yaml")}
    if name not in known:
        raise UserError(f"There is no preset {name!r}. There are: {', '.join(sorted(known))}")
    text = None if name in stashed else preset_text(project, name)
    if params.exists():
        if is_running(project):
            raise UserError("DVC is running in this folder. Wait for it, or stop it.")
        _stash(project, read_yaml(params).get("preset"))
    if text is None:
        for path in (stash / name).iterdir():
            path.replace(project / path.name)
        (stash / name).rmdir()
    else:
        params.write_text(text, "utf-8")
    note(f"params.yaml is now the preset {name}")


def _stash(project: Path, name: object) -> None:
    """Move the params and the lock file to `.presets/<name>`."""
    if not isinstance(name, str) or not name.isidentifier():
        raise UserError("preset: params.yaml needs a plain name here, to be saved under that name")
    place = project / ".presets" / name
    if (place / "params.yaml").exists():
        # This happens after `git checkout params.yaml`. Either copy may hold edits, so both stay.
        earlier = place.rename(_unused_path(project, name))
        note(f"Earlier params of the preset {name} are in {earlier}")
    place.mkdir(parents=True, exist_ok=True)
    for file in FILES:
        if (project / file).exists():
            (project / file).replace(place / file)


def _unused_path(project: Path, name: str) -> Path:
    """Return the first path `.presets/<name>.<number>` that does not exist."""
    (stash := project / ".presets").mkdir(exist_ok=True)
    return next(path for n in count(1) if not (path := stash / f"{name}.{n}").exists())
