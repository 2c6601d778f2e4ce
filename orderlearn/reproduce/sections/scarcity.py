"""Learning from little data: the error by the number of shots, and the supplement's Figure 4."""

from collections.abc import Iterator, Mapping
from functools import partial
from math import ceil

import numpy as np
import pandas as pd

from orderlearn.render.document import Block, Figure
from orderlearn.render.plotting import BLUE, GREY, Plot, new_plot
from orderlearn.report.record import Point, Record
from orderlearn.report.scores import INTERVALS
from orderlearn.report.wording import UNITS
from orderlearn.reproduce.results.lookup import Lookup, Ours, Row
from orderlearn.reproduce.results.supplement import NAMES, SHIFTS, SHOTS

METHODS = ("order", "mv", "l2rclip")


def by_shots(runs: Lookup) -> Iterator[Block]:
    rows: list[Row] = [[str(n), *(Ours(runs.of(m, f"shots_{n}")) for m in METHODS)] for n in SHOTS]
    rows.append(["All", *(Ours(runs.of(method)) for method in METHODS)])
    title = f"MAE on {runs.base}, by the labelled images a rank."
    columns = ["Shots", *(NAMES[method] for method in METHODS)]
    note = "Each row is of one draw of the training images."
    yield (table := runs.table("by_shots", title, columns, rows, INTERVALS, note))
    curves = {
        NAMES[method]: curve
        for method in METHODS
        if (curve := {n: r for n in SHOTS if (r := runs.get(runs.of(method, f"shots_{n}")))})
    }
    if curves:
        draw = partial(_curves, curves, runs.get(runs.of("zero_shot")))
        notes = ["Bands are 95% bootstrap intervals."]
        yield Figure.plotted("by_shots", title, draw, table.synthetic, notes)


def figure_4(runs: Lookup) -> Figure:
    title = "Figure S4. The training labels before (grey) and after each shift."
    splits = {f"{c}–{q}": runs.found.splits.get(f"shift_{c}_{q}") for c, q in SHIFTS}
    if not (shifted := {name: split for name, split in splits.items() if split}):
        reason = runs.why_missing("shift_10_90_l2rclip").reason
        return Figure("figure_s4", title, None, [f"Not run: the shifts. {reason}"])
    first = next(iter(shifted.values()))
    counts = {"Original": first.unthinned} | {name: s.training for name, s in shifted.items()}
    return Figure.plotted("figure_s4", title, partial(_distributions, counts), first.synthetic)


def _curves(curves: Mapping[str, Mapping[int, Record]], zero_shot: Record | None) -> Plot:
    plot = new_plot(3)
    axes = plot.subplots()
    for name, curve in curves.items():
        scores = pd.DataFrame([record.summary for record in curve.values()], index=list(curve))
        (line,) = axes.plot(scores["mae"], marker="o", label=name)
        low, high = np.stack(scores["mae_interval"]).T
        axes.fill_between(scores.index, low, high, color=line.get_color(), alpha=0.15, linewidth=0)
    if zero_shot:
        axes.axhline(zero_shot.summary["mae"], color=GREY, linestyle=":", label="Zero-shot")
    noun, shots = next(iter(curve.values())).noun, sorted({n for c in curves.values() for n in c})
    axes.set(xscale="log", xlabel=f"Labelled images per {noun}", ylabel=f"MAE{UNITS[noun]}")
    axes.set_xticks(shots, map(str, shots))
    axes.minorticks_off()
    axes.grid()
    axes.legend()
    return plot


def _distributions(counts: dict[str, list[Point]]) -> Plot:
    down = ceil(len(counts) / 4)
    plot, original = new_plot(1.5 * down + 0.3), np.transpose(counts["Original"])
    panels = plot.subplots(down, min(4, len(counts)), sharex=True, sharey=True, squeeze=False)
    width = 0.85 * np.diff(original[0]).min()
    for axes, (name, points) in zip(panels.flat, counts.items(), strict=False):
        axes.bar(*original, width, color="#d0d0d0")
        axes.bar(*np.transpose(points), width, color=BLUE)
        axes.set_title(f"{name} ({sum(count for _, count in points):,.0f})")
    for axes in panels.flat[len(counts) :]:
        axes.set_axis_off()
    plot.supxlabel("Label", size=8)
    plot.supylabel("Training images", size=8)
    return plot
