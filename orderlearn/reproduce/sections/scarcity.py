"""Learning from little data: errors by shots, and the supplement's Figure 4."""

from itertools import cycle

import numpy as np

from orderlearn.render.document import Block, Figure
from orderlearn.render.plotting import BLUE, DASHES, GREY, LINES, new_figure, png, styled
from orderlearn.report.record import Point, Record
from orderlearn.report.scores import INTERVALS, mae
from orderlearn.report.wording import METHODS, UNITS
from orderlearn.reproduce.results import supplement
from orderlearn.reproduce.results.aggregates import Aggregates
from orderlearn.reproduce.results.lookup import Lookup

COMPARED = ("order", "mv", "l2rclip")
Curves = dict[str, dict[int, Record]]


def by_shots(runs: Lookup) -> list[Block]:
    names = {m: {n: runs.of(m, f"shots_{n}") for n in supplement.SHOTS} for m in COMPARED}
    rows = [[str(n), *(runs.cell(names[m][n], mae) for m in COMPARED)] for n in supplement.SHOTS]
    rows.append(["All", *(runs.cell(runs.of(method), mae) for method in COMPARED)])
    title = f"MAE on {runs.base}, by the labelled images a rank."
    notes = [INTERVALS, "Each row is of one draw of the training images."]
    table = runs.table("by_shots", title, ["Shots", *(METHODS[m] for m in COMPARED)], rows, notes)
    found = {m: {n: r for n, name in names[m].items() if (r := runs.peek(name))} for m in COMPARED}
    if not (curves := {METHODS[method]: curve for method, curve in found.items() if curve}):
        return [table]
    drawing = _curves(curves, runs.peek(runs.of("zero_shot")))
    return [table, Figure("by_shots", title, drawing, ["Bands are 95% bootstrap intervals."])]


def figure_4(runs: Lookup, found: Aggregates) -> Figure:
    splits = {f"{c}–{q}": found.splits.get(f"shift_{c}_{q}") for c, q in supplement.SHIFTS}
    shifted = {name: split for name, split in splits.items() if split}
    title = "Figure S4. The training labels before (grey) and after each shift."
    if not shifted:
        notes = runs.not_run({"the shifts": runs.find("shift_10_90_l2rclip")})
        return Figure("figure_s4", title, None, [*notes, *runs.notes()])
    first = next(iter(shifted.values()))
    counts = {"Original": first.unthinned} | {name: s.training for name, s in shifted.items()}
    return Figure("figure_s4", title, _distributions(counts, first.synthetic))


@styled()
def _curves(curves: Curves, zero_shot: Record | None) -> bytes:
    figure = new_figure(3)
    axes = figure.subplots()
    for (name, curve), colour, dashes in zip(curves.items(), cycle(LINES), cycle(DASHES)):
        errors = [record.summary["mae"] for record in curve.values()]
        low, high = np.array([record.summary["mae_interval"] for record in curve.values()]).T
        axes.plot(list(curve), errors, dashes, color=colour, marker="o", markersize=3, label=name)
        axes.fill_between(list(curve), low, high, color=colour, alpha=0.15, linewidth=0)
    if zero_shot:
        axes.axhline(zero_shot.summary["mae"], color=GREY, linestyle=":", label="Zero-shot")
    records = [record for curve in curves.values() for record in curve.values()]
    noun, shots = records[0].noun, sorted({n for curve in curves.values() for n in curve})
    axes.set(xscale="log", xlabel=f"Labelled images per {noun}", ylabel=f"MAE{UNITS[noun]}")
    axes.set_xticks(shots, map(str, shots))
    axes.minorticks_off()
    axes.grid()
    axes.legend()
    return png(figure, any(record.synthetic for record in records))


@styled()
def _distributions(counts: dict[str, list[Point]], synthetic: bool) -> bytes:
    down = -(-len(counts) // 4)
    figure, original = new_figure(1.5 * down + 0.3), np.array(counts["Original"]).T
    panels = figure.subplots(down, min(4, len(counts)), sharex=True, sharey=True, squeeze=False)
    width = 0.85 * np.diff(original[0]).min()
    for axes, (name, points) in zip(panels.flat, counts.items(), strict=False):
        axes.bar(*original, width, color="#d0d0d0")
        axes.bar(*np.array(points).T, width, color=BLUE)
        axes.set_title(f"{name} ({sum(count for _, count in points):,.0f})")
    for axes in panels.flat[len(counts) :]:
        axes.set_axis_off()
    figure.supxlabel("Label", size=8)
    figure.supylabel("Training images", size=8)
    return png(figure, synthetic)
