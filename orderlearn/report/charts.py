"""Charts of a run's errors."""

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axis import Axis

from orderlearn.render.plotting import BLUE, GREY, Plot, new_plot
from orderlearn.render.text import shorten
from orderlearn.report.record import Record
from orderlearn.report.wording import UNITS


def cs_curves(panels: Mapping[str, Mapping[str, Record]]) -> Plot:
    """Plot a panel for each set of runs that were tested on the same data."""
    across = min(len(panels), 2 if len(panels) == 4 else 3)
    down = ceil(len(panels) / across)
    plot = new_plot(2.6 * down)
    for place, (title, runs) in enumerate(panels.items(), 1):
        axes = plot.add_subplot(down, across, place, title=shorten(title, 34))
        for name, record in runs.items():
            axes.plot(*np.transpose(record.cs_curve), label=name)
        xlabel = f"Tolerance{UNITS[record.noun]}"
        axes.set(xlabel=xlabel, ylabel="CS (%)", xlim=(0, None), ylim=(0, 101))
        axes.grid()
        axes.legend(loc="lower right", fontsize=7)
    return plot


def estimates_against_labels(test: pd.DataFrame, record: Record) -> Plot:
    """Draw a scatter plot, in which equal points form one disc that grows with their number."""
    counts = test.groupby(["label", "estimate"]).size().reset_index(name="images")
    plot = new_plot(4.2)
    axes = plot.add_subplot(xlabel=f"True {record.noun}", ylabel=f"Estimated {record.noun}")
    largest = 500 if record.grades else 60
    areas = np.maximum(counts["images"] * min(14, largest / counts["images"].max()), 3)
    axes.scatter(counts["label"], counts["estimate"], areas, BLUE, alpha=0.55, linewidths=0)
    ends = counts[["label", "estimate"]].stack().agg(["min", "max"])
    axes.plot(ends, ends, "--", color=GREY, linewidth=0.8)
    axes.margins(0.08)
    name_grades(axes.xaxis, record.grades)
    name_grades(axes.yaxis, record.grades)
    return plot


def learning_curve(curve: Sequence[tuple[int, float]], record: Record) -> Plot:
    plot, (counts, errors) = new_plot(2.6), zip(*curve, strict=True)
    axes = plot.add_subplot(
        xscale="log", xlabel="Labelled images", ylabel=f"MAE{UNITS[record.noun]}"
    )
    axes.plot(counts, errors, marker="o")
    axes.set_xticks(counts, [f"{count:,}" for count in counts])
    axes.set_ylim(0, None)
    axes.minorticks_off()
    axes.grid()
    return plot


def name_grades(axis: Axis, grades: Sequence[str]) -> None:
    if grades:
        slant = 30 if len(grades) > 6 else 0
        axis.set_ticks(range(len(grades)), [shorten(grade, 14) for grade in grades], rotation=slant)
