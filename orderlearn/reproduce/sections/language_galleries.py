"""The supplement's figures of single images (1, 2 and 3). They are never published."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from orderlearn.data.images.status import Status
from orderlearn.evaluation.result import Result
from orderlearn.render.document import Figure
from orderlearn.render.plotting import WIDTH, new_figure, png, styled
from orderlearn.render.wall import Tile, draw_wall
from orderlearn.report.record import first_trial
from orderlearn.report.wording import label_name, label_noun
from orderlearn.reproduce.results.lookup import Lookup
from orderlearn.reproduce.sections.galleries import Crops

PANELS = {
    "zero_shot": "(a) Zero-shot",
    "no_cop": "(b) RankFormer and context",
    "l2rclip": "(c) And the ordinal loss",
    "no_rankformer": "(d) Without RankFormer",
}
SAMPLES = 8  # of each grade


def language_galleries(runs: Lookup, results: Mapping[str, Result], data: Path) -> list[Figure]:
    sheets = {
        "crowdbeauty": ("figure_s2", "Figure S2. Urban photos of each grade of CrowdBeauty."),
        "hci": ("figure_s3", "Figure S3. Historical colour images of each decade."),
    }
    figures = [figure_1(runs, results)]
    for source, (name, title) in sheets.items():
        found = [n for n, r in runs.runs.items() if r.origin and r.origin.sources == (source,)]
        if found:
            crops = Crops(data / "crops" / runs.plan.dataset_of(found[0]) / "crops.arrow")
            sheet = _sheet(results[found[0]], crops)
            figures.append(Figure(name, title, sheet, shows_pictures=True))
        else:
            notes = runs.not_run({source: runs.find(f"{source}_l2rclip")})
            figures.append(Figure(name, title, None, notes))
    return figures


def figure_1(runs: Lookup, results: Mapping[str, Result]) -> Figure:
    names = {title: runs.of(method) for method, title in PANELS.items()}
    notes = [
        *runs.not_run({title: runs.find(name) for title, name in names.items()}),
        *runs.notes(),
    ]
    found = {title: results.get(runs.resolve(name)) for title, name in names.items()}
    panels = {title: result for title, result in found.items() if result and result.space}
    title = f"Figure S1. t-SNE of the image features of test images of {runs.base}."
    return Figure("figure_s1", title, _spaces(panels) if panels else None, notes)


@styled()
def _spaces(panels: Mapping[str, Result]) -> bytes:
    from sklearn.manifold import TSNE  # slow to import

    figure = new_figure(2)
    grid = figure.subplots(1, len(PANELS))
    for axes in grid:
        axes.set_axis_off()
    for axes, (title, result) in zip(grid, panels.items(), strict=False):
        assert result.space is not None
        features, labels = result.space["features"].astype(np.float32), result.space["labels"]
        if len(labels) > 2:
            tsne = TSNE(perplexity=min(30, len(labels) / 3), random_state=0)
            features = tsne.fit_transform(features)
        ends = {"vmin": result.card.ranks[0], "vmax": result.card.ranks[-1]}
        dots = axes.scatter(features[:, 0], features[:, 1], 3, labels, linewidths=0, **ends)
        axes.set_title(title, size=8)
    figure.colorbar(dots, ax=grid, label=label_noun(result.card).capitalize(), pad=0.01)
    return png(figure, result.card.synthetic)


@styled()
def _sheet(result: Result, crops: Crops) -> bytes:
    rows = first_trial(result.test)
    rows = rows[rows["status"] == Status.OK]
    rows = rows[rows["group"] == "urban"] if (rows["group"] == "urban").any() else rows
    grades = list(rows.sample(frac=1, random_state=0).groupby("label"))
    figure = new_figure(WIDTH * len(grades) / (SAMPLES + 1))
    axes = figure.subplots()
    tiles = [
        Tile(x, y, crops[image])
        for y, (_, own) in enumerate(grades)
        for x, image in enumerate(own["image"][:SAMPLES])
    ]
    draw_wall(axes, tiles, SAMPLES, len(grades))
    for y, (label, _) in enumerate(grades):
        axes.text(-0.1, y + 0.5, label_name(label, result.card.grades), ha="right", va="center")
    return png(figure, result.card.synthetic)
