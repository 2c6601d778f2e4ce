"""A report shows what was run, and names the rest in one line."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from orderlearn.render.document import Block, Figure
from orderlearn.render.table import Cell, NotRun, Number, Table
from orderlearn.reproduce.results.lookup import Lookup


def only_what_ran(contents: Mapping[str, Sequence[Block]]) -> dict[str, list[Block]]:
    """Drop the rows, tables, figures and sections that hold no result of ours."""
    kept = {title: [*filter(None, map(_trimmed, blocks))] for title, blocks in contents.items()}
    return {title: blocks for title, blocks in kept.items() if blocks}


def not_run(runs: Lookup) -> Iterator[str]:
    waiting = (run for name, run in runs.plan.runs.items() if name not in runs.found.runs)
    if studies := [*dict.fromkeys(run.study for run in waiting)]:
        command = f"make repro PRESET={runs.plan.sections.preset} STUDY={','.join(studies)}"
        yield f"Not run, in whole or in part: {', '.join(studies)}. To add them: {command}"


def _trimmed(block: Block) -> Block | None:
    if isinstance(block, Figure):
        return block if block.png else None
    if not isinstance(block, Table):
        return block
    if _is_missing([cell for row in block.rows for cell in row]):
        return None
    rows = [row for row in block.rows if not _is_missing(row)]
    return replace(block, rows=rows) if rows else None


def _is_missing(cells: Sequence[Cell]) -> bool:
    has_ours = any(isinstance(cell, Number) and not cell.published for cell in cells)
    return not has_ours and any(isinstance(cell, NotRun) for cell in cells)
