"""The figures that show single images (3, 4, 8 and 9). They are never published."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from orderlearn.data.images.pack import Pack
from orderlearn.data.images.status import Status
from orderlearn.evaluation.result import Result
from orderlearn.render.document import Figure
from orderlearn.render.plotting import WIDTH, new_figure, png, short, styled
from orderlearn.render.wall import Tile, draw_wall, font_size, wrap, write
from orderlearn.report.explanation import consistency_tiles, explanation, references_in_use
from orderlearn.report.record import first_trial
from orderlearn.report.wording import class_names, label_name
from orderlearn.reproduce.results import paper
from orderlearn.reproduce.results.lookup import Lookup

EXAMPLES = 9  # of each kind
MOST_CHAINS = 12
TITLES = {
    3: "The consistency of two candidates θ′ under the MC rule.",
    4: "One estimate of the supervised 6CH: the image among its chain's references.",
    8: "The most reliable reference of each class and chain of the supervised 6CH.",
    9: "Estimates of the supervised 6CH, with the true label and chain in parentheses.",
}


class Crops(Mapping[str, bytes]):
    """A pack by image name or digest, which reads only the crops that are asked for."""

    def __init__(self, path: Path) -> None:
        self._pack = Pack(path)
        index = self._pack.index
        self._rows = {
            key: row for name in ("image", "digest") for row, key in enumerate(index[name])
        }

    def __getitem__(self, image: str) -> bytes:
        return self._pack[self._rows[image]]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)


def galleries(runs: Lookup, results: Mapping[str, Result], data: Path) -> list[Figure]:
    # A run that is cut to a range of labels may have left its example out.
    explained = {
        name: result
        for name, result in results.items()
        if result.example and result.example[0] in first_trial(result.test)["image"].to_numpy()
    }
    return [_figure_3(runs, explained), *_figures_of_6ch(runs, explained, data)]


def _figure_3(runs: Lookup, results: Mapping[str, Result]) -> Figure:
    """Any comparator can show the rule."""
    names = (runs.resolve("ch1"), *runs.headline, *results)
    if not (name := next((name for name in names if name in results), None)):
        return _figure(3, None, ["Not run: no study of order learning has been run."])
    result = results[name]
    _, comparisons, chain, row = _example(result)
    note = (
        f"Run {name}. Each tile is a reference under its label, coloured by how the image compares "
        "with it, and holds 1 if that agrees with θ′ (Eq. 4). The box encloses the references that "
        "θ′ is similar to. The upper candidate is the estimate."
    )
    return _figure(3, consistency_tiles(result.card, comparisons, chain, row["estimate"]), [note])


def _figures_of_6ch(runs: Lookup, results: Mapping[str, Result], data: Path) -> list[Figure]:
    name = runs.resolve("ch6")
    notes = [*runs.not_run({"6CH": runs.find("ch6")}), *runs.notes()]
    if name not in results:
        notes = notes or [f"Not run: {name} has no example of comparisons."]
        return [_figure(number, None, notes) for number in (4, 8, 9)]
    result, crops = (
        results[name],
        Crops(data / "crops" / runs.plan.dataset_of(name) / "crops.arrow"),
    )
    card, (image, comparisons, chain, row) = result.card, _example(result)
    title = f"A test image, labelled {label_name(row['label'], card.grades)}"
    drawing = explanation(card, comparisons, chain, row["estimate"], crops[image], crops, title)
    return [
        _figure(
            4, drawing, ["The box marks the estimate. A column's best reference is on top.", *notes]
        ),
        _figure(
            8, _references(result, crops), ["A gap is a class with no training image.", *notes]
        ),
        _figure(9, _successes_and_failures(result, crops), notes),
    ]


def _figure(number: int, drawing: bytes | None, notes: list[str]) -> Figure:
    title = f"Figure {number}. {TITLES[number]}"
    return Figure(f"figure_{number}", title, drawing, notes, shows_pictures=number != 3)


def _example(result: Result) -> tuple[str, np.ndarray, int, pd.Series]:
    assert result.example is not None
    image, comparisons = result.example
    row = first_trial(result.test).set_index("image").loc[image]
    return image, comparisons, result.card.chains.index(row["chain"]), row


@styled()
def _references(result: Result, crops: Crops) -> bytes:
    card, best = result.card, references_in_use(result.card).query("row == 0")
    ranks, chains = np.unique(best["rank"]), np.unique(best["chain"])[:MOST_CHAINS]
    best = best[best["chain"].isin(chains)]
    across, band = wrap(len(ranks), 26), len(chains) + 0.9
    width, height = max(across, 12), band * -(-len(ranks) // across)
    line, x = np.divmod(np.arange(len(ranks)), across)
    y = line * band + 0.7
    places = np.searchsorted(ranks, best["rank"]), np.searchsorted(chains, best["chain"])
    tiles = [
        Tile(x[i], y[i] + k, crops[image])
        for i, k, image in zip(*places, best["image"], strict=True)
    ]
    figure = new_figure(WIDTH * height / width)
    axes = figure.subplots()
    draw_wall(axes, tiles, width, height)
    names = [short(name, 9) for name in class_names(card, ranks)]
    for i, name in enumerate(names):
        write(axes, x[i] + 0.5, y[i] - 0.3, name, font_size(width, max(map(len, names))))
    for top in np.unique(y):
        for k, chain in enumerate(chains):
            name = _chain_name(card.chains[chain])
            axes.text(-0.2, top + k + 0.5, name, ha="right", va="center", size=7)
    return png(figure, card.synthetic)


@styled()
def _successes_and_failures(result: Result, crops: Crops) -> bytes:
    rows = first_trial(result.test)
    rows = rows[rows["status"] != Status.UNREADABLE]
    errors = (rows["estimate"] - rows["label"]).abs()
    count = min(EXAMPLES, len(rows))
    right = rows[errors <= errors.nsmallest(count).max()].sort_values("label", kind="stable")
    spread = right.iloc[np.linspace(0, len(right) - 1, count).round().astype(int)]
    panels = {
        "(a) The smallest errors": spread,
        "(b) The largest": rows.loc[errors.nlargest(count).index],
    }
    figure = new_figure(2.8)
    for axes, (title, shown) in zip(figure.subplots(2), panels.items(), strict=True):
        draw_wall(axes, [Tile(x, 0, crops[i]) for x, i in enumerate(shown["image"])], EXAMPLES, 1.4)
        axes.set_title(title, loc="left")
        for x, row in enumerate(shown.itertuples()):
            ours, true = (
                short(f"{label_name(label, result.card.grades)} {_chain_name(chain)}", 13)
                for label, chain in ((row.estimate, row.chain), (row.label, row.true_chain))
            )
            write(axes, x + 0.5, 1.2, f"{ours}\n({true})", 7)
    return png(figure, result.card.synthetic)


def _chain_name(chain: str) -> str:
    return short(paper.GROUPS.get(chain, chain), 12)
