"""Expanding a preset's short form into the explicit entries that DVC's `foreach` needs.

docs/parameters.md describes the short form.
"""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from orderlearn.core.errors import UserError
from orderlearn.core.settings import Settings, read_yaml

PLACEHOLDER = re.compile(r"<(\w+)>")
Entry = dict[str, Any]
Point = tuple[tuple[str, str, Any], ...]  # The placeholder, name and value chosen from each grid.


class ShortSections(Settings):
    grids: dict[str, list[int | str] | dict[int | str, Any]]
    studies: dict[str, list[str | dict[str, Entry]]]


def expanded_text(path: Path, presets: Path) -> str:
    """Return the `params.yaml` that a file stands for. A file without `studies` is one already."""
    params = read_yaml(path)
    if "studies" not in params:
        return path.read_text("utf-8")
    if "runs" in params:
        raise UserError(f"{path} has both runs and studies. List each run under its study.")
    short = ShortSections.parse({"grids": params.pop("grids", {}), "studies": params["studies"]})
    sections: dict[str, Any] = {}
    for section, values in params.items():
        if section == "studies":
            runs = _expand(_runs(short), short)
            sections["runs"] = {name: {"model": name} | run for name, run in runs.items()}
        else:
            sections[section] = _expand(values.items(), short) if type(values) is dict else values
    sections["sources"] = _sources(sections, read_yaml(presets / "shared" / "sources.yaml"))
    header = f"# Expanded from presets/{params.get('preset')}.yaml. See docs/parameters.md.\n"
    return header + "\n".join(_section_text(*item) for item in sections.items())


def _runs(short: ShortSections) -> Iterator[tuple[str, Entry]]:
    for study, runs in short.studies.items():
        for run in runs:
            for name, own in ({run: {}} if isinstance(run, str) else run).items():
                yield name, {"study": study} | own


def _expand(entries: Iterable[tuple[str, Any]], short: ShortSections) -> dict[str, Any]:
    """Repeat each entry for every combination of the grids that its name mentions."""
    expanded = {}
    for pattern, entry in entries:
        axes = []
        for grid in PLACEHOLDER.findall(str(pattern)):
            if not (points := short.grids.get(grid)):
                raise UserError(f"{pattern}: {grid} is not in grids")
            named = points if isinstance(points, dict) else {point: point for point in points}
            axes.append([(f"<{grid}>", str(name), value) for name, value in named.items()])
        for point in product(*axes):
            if (name := _named(pattern, point)) in expanded:
                raise UserError(f"{name}: two entries have this name")
            expanded[name] = _fill(entry, point)
    return expanded


def _fill(template: Any, point: Point) -> Any:
    """Replace a placeholder that stands alone by its value, and one in a string by its name."""
    if isinstance(template, dict):
        return {key: _fill(value, point) for key, value in template.items()}
    if isinstance(template, list):
        return [_fill(value, point) for value in template]
    for placeholder, _, value in point:
        if template == placeholder:
            return value
    return _named(template, point) if isinstance(template, str) else template


def _named(text: str, point: Point) -> str:
    for placeholder, name, _ in point:
        text = text.replace(placeholder, name)
    return text


def _sources(sections: dict[str, Any], shared: dict[str, Any]) -> dict[str, Any]:
    """Add the shared sources that `download` uses to those that the preset gives itself."""
    sources = sections.get("sources", {})
    for download, kind in product(sections.get("download", {}).values(), shared):
        for name in download.get(kind, ()):
            own = sources.setdefault(kind, {})
            own[name] = shared[kind].get(name, {}) | own.get(name, {})
    return sources


def _section_text(section: str, values: Any) -> str:
    """Write one line for each entry, except in `sources`, whose entries are too long for that."""
    if section == "sources" or not (values and isinstance(values, dict)):
        return _dump({section: values}, inline=False)
    lines = (_dump({name: entry}, inline=True).strip()[1:-1] for name, entry in values.items())
    return f"{section}:\n" + "".join(f"  {line}\n" for line in lines)


def _dump(values: dict[str, Any], inline: bool) -> str:
    yaml, stream = YAML(), io.StringIO()
    yaml.default_flow_style, yaml.width = inline, 10_000
    yaml.dump(values, stream)
    return stream.getvalue()
