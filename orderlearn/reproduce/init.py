"""Copying the pipeline to a new folder."""

import shutil
from pathlib import Path

from orderlearn.core.errors import UserError
from orderlearn.reproduce.dvc_cli import allow_no_git
from orderlearn.reproduce.presets import preset_text

PACKAGE = Path(__file__).parents[1]
# A wheel carries the project's files inside the package; in a checkout they lie beside it.
TEMPLATE = PACKAGE / "project" if (PACKAGE / "project").is_dir() else PACKAGE.parent
FILES = ("dvc.yaml", ".dvcignore", ".gitignore", ".dvc/config", ".dvc/.gitignore")


def init(folder: Path, preset: str) -> None:
    """Create a project. The library is copied too, so that DVC tracks it and users can edit it."""
    presets = sorted(path.stem for path in (TEMPLATE / "presets").glob("*.yaml"))
    if preset not in presets:
        raise UserError(f"There is no preset {preset!r}. There are: {', '.join(presets)}")
    names = [*FILES, "orderlearn", "stages", "presets", "params.yaml", "dvc.lock"]
    if taken := [name for name in names if (folder / name).exists()]:
        raise UserError(f"{folder} already has {taken[0]}, which init would overwrite")
    try:
        (folder / ".dvc").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot write to {folder}: {error.strerror}") from None
    skipped = shutil.ignore_patterns("__pycache__", "project")
    for source in (PACKAGE, TEMPLATE / "stages", TEMPLATE / "presets"):
        shutil.copytree(source, folder / source.name, ignore=skipped)
    for name in FILES:
        shutil.copyfile(TEMPLATE / name, folder / name)
    (folder / "params.yaml").write_text(preset_text(folder, preset), "utf-8")
    allow_no_git(folder)
