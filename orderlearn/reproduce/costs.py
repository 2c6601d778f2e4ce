"""What a stage costs: its time, roughly, and whether it needs the whole machine."""

from fnmatch import fnmatchcase
from pathlib import Path

from orderlearn.core.settings import read_yaml
from orderlearn.reproduce.plan import Plan

# These keep every core busy, or share the folder data/sources.
ALONE = ("check", "download", "align", "embed", "distil", "report")


class Costs:
    def __init__(self, project: Path, plan: Plan) -> None:
        path = project / "presets" / "shared" / "seconds.yaml"
        known = read_yaml(path) if path.exists() else {}
        self.plan, self.timings = plan, known.get(plan.sections.preset, {})

    def seconds(self, stage: str) -> float:
        """Return the time on one core, or 0 if it has not been measured."""
        matches = (time for pattern, time in self.timings.items() if fnmatchcase(stage, pattern))
        return next(matches, 0)

    def runs_alone(self, stage: str) -> bool:
        kind, _, name = stage.partition("@")
        model = (
            self.plan.models.get(name) if kind not in ("sample", "rectify", "evaluate") else None
        )
        return kind in ALONE or bool(model and self.plan.sections.embed[model.features].trained)
