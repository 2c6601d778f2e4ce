"""The figures that show single images (3, 4, 8, 9 and S1–S3). They are never published."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from orderlearn.data.images.pack import Pack
from orderlearn.data.images.status import Status
from orderlearn.evaluation.result import Result
from orderlearn.render.document import Figure
from orderlearn.render.plotting import Plot, new_plot
from orderlearn.render.text import shorten
from orderlearn.render.wall import Tile, Wall
from orderlearn.report.explanation import (
    among_references,
    compared_references,
    consistency_tiles,
    references_in_use,
)
from orderlearn.report.wording import class_names, label_name
from orderlearn.reproduce.results import paper
from orderlearn.reproduce.results.gather import Results
from orderlearn.reproduce.results.lookup import Lookup, Records
from orderlearn.reproduce.results.run_record import first_trial

EXAMPLES = 9  # Figure 9 shows this many successes, and as many failures.
SAMPLES = 8  # Figures S2 and S3 show this many images of each grade.
MAX_CHAINS = 12
PANELS = {
    "(a) Zero-shot": "zero_shot",
    "(b) RankFormer and context": "no_cop",
    "(c) And the ordinal loss": "l2rclip",
    "(d) Without RankFormer": "no_rankformer",
}
TITLES = {
    "4": "One estimate of the supervised 6CH: the image among its chain's references.",
    "8": "The most reliable reference of each class and chain of the supervised 6CH.",
    "9": "Estimates of the supervised 6CH, with the true label and chain in parentheses.",
    "S2": "Urban photos of each grade of CrowdBeauty.",
    "S3": "Historical colour images of each decade.",
}
Crops = Callable[[str], bytes]  # Reads an image's crop by its name or digest.
Drawing = Callable[[Result, Crops], Plot]


def galleries(runs: Lookup, results: Results, data: Path) -> Iterator[Figure]:
    # A run that is limited to a range of labels may have left out its example image.
    explained = {
        run: result
        for run, result in results.items()
        if result.example and result.example[0] in first_trial(result.test)["image"].to_numpy()
    }

    def pictures(number: str, part: str, run: str, draw: Drawing, *notes: str) -> Figure:
        def plot(_: Records) -> Plot:
            pack = Pack(data / "crops" / runs.plan.dataset_of(runs.resolve(run)) / "crops.arrow")
            keys = (*enumerate(pack.index["image"]), *enumerate(pack.index["digest"]))
            rows = {key: row for row, key in keys}
            return draw(results[runs.resolve(run)], lambda image: pack[rows[image]])

        name, title = f"figure_{number.lower()}", f"Figure {number}. {TITLES[number]}"
        usable = results if draw is _samples else explained
        figure = runs.figure(name, title, {part: run}, plot, *notes, usable=usable)
        return replace(figure, shows_pictures=True)

    yield _figure_3(runs, explained)
    note = "The box marks the estimate. A column's best reference is on top."
    yield pictures("4", "6CH", "ch6", _explanation, note)
    yield pictures("8", "6CH", "ch6", _references, "A gap is a class with no training image.")
    yield pictures("9", "6CH", "ch6", _successes_and_failures)
    yield _figure_s1(runs, results)
    for number, source in (("S2", "crowdbeauty"), ("S3", "hci")):
        on_source = (run for run, r in runs.found.runs.items() if r.origin.sources == (source,))
        yield pictures(number, source, next(on_source, f"{source}_l2rclip"), _samples)


def _figure_3(runs: Lookup, results: Results) -> Figure:
    """Draw Figure 3. The paper uses the one-chain model (1CH), but any comparator will do."""
    title = "Figure 3. The consistency of two candidates θ′ under the MC rule."
    preferred = (runs.resolve("ch1"), *runs.headline, *results)
    if not (run := next((run for run in preferred if run in results), None)):
        note = "Not run: no study of order learning has been run."
        return Figure("figure_3", title, None, [note])
    note = (
        f"Run {run}. Each tile is a reference under its label, coloured by how the image compares "
        "with it, and holds 1 if that agrees with θ′ (Eq. 4). The box encloses the references that "
        "θ′ is similar to. The upper candidate is the estimate."
    )
    card, (row, references) = results[run].order_card, _example(results[run])
    draw = partial(consistency_tiles, card, references, row["estimate"])
    return Figure.plotted("figure_3", title, draw, card.synthetic, [note])


def _figure_s1(runs: Lookup, results: Results) -> Figure:
    parts = {title: runs.of(method) for title, method in PANELS.items()}
    spaces = {run: result.space for run, result in results.items() if result.space}

    def draw(records: Records) -> Plot:
        from sklearn.manifold import TSNE  # scikit-learn is slow to import.

        plot = new_plot(2)
        panels = plot.subplots(1, len(PANELS))
        for axes in panels:
            axes.set_axis_off()
        for axes, title in zip(panels, records, strict=False):
            run = runs.resolve(parts[title])
            space, ranks = spaces[run], results[run].card.ranks
            features, labels = space["features"].astype(np.float32), space["labels"]
            if len(labels) > 2:
                tsne = TSNE(perplexity=min(30, len(labels) / 3), random_state=0)
                features = tsne.fit_transform(features)
            dots = axes.scatter(*features.T[:2], 3, labels, lw=0, vmin=ranks[0], vmax=ranks[-1])
            axes.set_title(title, size=8)
        plot.colorbar(dots, ax=panels, label=records[title].noun.capitalize(), pad=0.01)
        return plot

    title = f"Figure S1. t-SNE of the image features of test images of {runs.base}."
    return runs.figure("figure_s1", title, parts, draw, usable=spaces)


def _example(result: Result) -> tuple[pd.Series, pd.DataFrame]:
    """Return the example image's prediction, and the references that it was compared with."""
    assert result.example is not None
    card, (image, comparisons) = result.order_card, result.example
    row = first_trial(result.test).set_index("image", drop=False).loc[image]
    return row, compared_references(card, comparisons, card.chains.index(row["chain"]))


def _explanation(result: Result, crop: Crops) -> Plot:
    card, (row, references) = result.order_card, _example(result)
    pictures = {image: crop(image) for image in references["image"]}
    title = f"A test image, labelled {label_name(row['label'], card.grades)}"
    return among_references(card, references, row["estimate"], crop(row["image"]), pictures, title)


def _references(result: Result, crop: Crops) -> Plot:
    card, best = result.order_card, references_in_use(result.order_card).query("row == 0")
    ranks, columns = np.unique(best["rank"], return_inverse=True)
    chains, rows = np.unique(best["chain"], return_inverse=True)
    names = [_chain_name(card.chains[chain]) for chain in chains[:MAX_CHAINS]]
    wall = Wall(class_names(card, ranks), len(names), 12, 26)
    plot, places = new_plot(wall.inches), zip(columns, rows, best["image"], strict=True)
    wall.draw(plot.subplots(), (Tile(x, y, crop(i)) for x, y, i in places if y < MAX_CHAINS), names)
    return plot


def _successes_and_failures(result: Result, crop: Crops) -> Plot:
    rows = first_trial(result.test)
    rows = rows[rows["status"] != Status.UNREADABLE]
    errors, count = (rows["estimate"] - rows["label"]).abs(), min(EXAMPLES, len(rows))
    right = rows[errors <= errors.nsmallest(count).max()].sort_values("label", kind="stable")
    spread = right.iloc[np.linspace(0, len(right) - 1, count).round().astype(int)]
    worst = rows.loc[errors.nlargest(count).index]
    panels = {"(a) The smallest errors": spread, "(b) The largest": worst}
    wall = Wall([""] * count, 1, EXAMPLES, EXAMPLES, room=0.4)
    plot = new_plot(2 * wall.inches + 0.5)
    for axes, (title, shown) in zip(plot.subplots(2), panels.items(), strict=True):
        wall.draw(axes, (Tile(x, 0, crop(image)) for x, image in enumerate(shown["image"])))
        axes.set_title(title, loc="left")
        for x, row in enumerate(shown.itertuples()):
            estimated, true = (
                shorten(f"{label_name(label, result.card.grades)} {_chain_name(chain)}", 13)
                for label, chain in ((row.estimate, row.chain), (row.label, row.true_chain))
            )
            wall.write(axes, x + 0.5, 0.2, f"{estimated}\n({true})", 11)
    return plot


def _samples(result: Result, crop: Crops) -> Plot:
    rows = first_trial(result.test)
    rows = rows[rows["status"] == Status.OK]
    rows = rows[rows["group"] == "urban"] if (rows["group"] == "urban").any() else rows
    grades = rows.sample(frac=1, random_state=0).groupby("label")["image"].agg(list)
    tiles = (
        Tile(x, y, crop(image))
        for y, images in enumerate(grades)
        for x, image in enumerate(images[:SAMPLES])
    )
    wall = Wall([""] * SAMPLES, len(grades), SAMPLES, SAMPLES, room=0)
    plot = new_plot(wall.inches)
    wall.draw(plot.subplots(), tiles, [label_name(y, result.card.grades) for y in grades.index])
    return plot


def _chain_name(chain: str) -> str:
    return shorten(paper.GROUPS.get(chain, chain), 12)
