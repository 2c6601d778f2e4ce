"""Charts of aggregates."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap

from orderlearn.render.plotting import DASHES, LINES, ORANGE, SKY, new_figure, png, short, styled
from orderlearn.report.record import Point, Record
from orderlearn.report.wording import UNITS

Runs = Mapping[str, Record]
SHARES = LinearSegmentedColormap.from_list("shares", [ORANGE, "#f7f7f7", SKY])


@styled()
def cs_curves(panels: Mapping[str, Runs]) -> bytes:
    """A panel for each set of runs that were tested on the same data."""
    across = min(len(panels), 2 if len(panels) == 4 else 3)
    down = -(-len(panels) // across)
    figure = new_figure(2.6 * down)
    for place, (title, runs) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(down, across, place)
        _lines(axes, {name: record.cs_curve for name, record in runs.items()})
        unit = UNITS[next(iter(runs.values())).noun]
        axes.set(title=short(title, 34), xlabel=f"Tolerance{unit}", ylabel="CS (%)", ylim=(0, 101))
        axes.set_xlim(left=0)
        axes.legend(loc="lower right", fontsize=7)
    return png(figure, any(_synthetic(runs) for runs in panels.values()))


@styled()
def mae_by_label(runs: Runs) -> bytes:
    figure, first = new_figure(2.8), next(iter(runs.values()))
    axes = figure.subplots()
    _lines(axes, {name: record.mae_curve for name, record in runs.items()}, marker="o")
    axes.set(xlabel=f"Test {first.noun}", ylabel=f"MAE{UNITS[first.noun]}", ylim=(0, None))
    name_grades(axes.xaxis, first.grades)
    axes.legend()
    return png(figure, _synthetic(runs))


@styled()
def chain_shares(runs: Runs) -> bytes:
    """For each group and band of labels, the share of the training images in the first chain."""
    groups = max(len(record.shares) for record in runs.values())
    figure = new_figure(1.1 + 0.24 * groups)
    panels = figure.subplots(1, len(runs), squeeze=False)[0]
    for axes, (title, record) in zip(panels, runs.items(), strict=True):
        shares = pd.DataFrame(record.shares, dtype=float).T
        image = axes.imshow(shares, cmap=SHARES, vmin=0, vmax=100, aspect="auto")
        for (row, column), share in np.ndenumerate(shares):
            text = "" if np.isnan(share) else f"{share:.0f}"
            axes.text(column, row, text, ha="center", va="center", size=6.5)
        bands = [short(band, 16) for band in shares.columns]
        axes.set_xticks(range(len(bands)), bands, size=7, rotation=45, ha="right")
        names = [short(group, 20) if axes is panels[0] else "" for group in shares.index]
        axes.set_yticks(range(len(names)), names)
        axes.set(title=title, xlabel=record.noun.capitalize())
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
    figure.colorbar(image, ax=panels, label="In chain 1 (%)", pad=0.02)
    return png(figure, _synthetic(runs))


def name_grades(axis: Axis, grades: Sequence[str]) -> None:
    if grades:
        slant = 30 if len(grades) > 6 else 0
        axis.set_ticks(range(len(grades)), [short(grade, 14) for grade in grades], rotation=slant)


def _lines(axes: Axes, curves: Mapping[str, Sequence[Point]], marker: str = "") -> None:
    for (name, points), colour, dashes in zip(curves.items(), cycle(LINES), cycle(DASHES)):
        x, y = np.array(points).T
        axes.plot(x, y, dashes, color=colour, marker=marker, markersize=3, label=name)
    axes.grid()


def _synthetic(runs: Runs) -> bool:
    return any(record.synthetic for record in runs.values())
