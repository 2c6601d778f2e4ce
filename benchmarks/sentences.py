"""Spearman's ρ of `sort --low --high`, with the best of five pairs of sentences on training rows.

TABLE has the columns image, label and split.

python -m benchmarks.sentences coffee|websites|utkface TABLE
"""

from pathlib import Path

import click
import numpy as np
from scipy.stats import bootstrap

from benchmarks.data import features_of
from orderlearn.api.options import ImageOptions
from orderlearn.data.own_data.labels import read_labels
from orderlearn.methods.language.axis import Axis
from orderlearn.methods.language.tower import TextTower
from orderlearn.order.metrics import spearman

WEB_PAGES = "a website from the 1990s", "a modern website"  # These win on the rated pages.
CANDIDATES = {
    "coffee": [
        ("a healthy leaf", "a badly diseased leaf"),
        (
            "a photo of a healthy green coffee leaf",
            "a photo of a coffee leaf covered with disease spots",
        ),
        ("a leaf with no spots", "a leaf with many large brown and yellow spots"),
        ("a clean green leaf", "a leaf with large lesions"),
        ("healthy", "severely diseased"),
    ],
    "websites": [
        ("an ugly web page", "a beautiful web page"),
        (
            "a screenshot of an old, cluttered, amateur website",
            "a screenshot of a modern, clean, professional website",
        ),
        ("bad web design", "good web design"),
        WEB_PAGES,
        ("an ugly, outdated website", "a beautiful, modern website"),
    ],
    "utkface": [
        ("a young person", "an old person"),
        ("a photo of a young adult", "a photo of a middle-aged adult"),
        ("a 20 year old person.", "a 60 year old person."),
        ("a smooth, youthful face", "a wrinkled, aged face"),
        ("young", "old"),
    ],
}


@click.command(help=__doc__)
@click.argument("name", type=click.Choice(list(CANDIDATES)))
@click.argument("table", type=click.Path(exists=True, path_type=Path))
@click.option("--train", default=100, show_default=True, help="The most training rows to use.")
@click.option("--test", default=200, show_default=True, help="The most test rows to use.")
def main(name: str, table: Path, **counts: int) -> None:
    rows, preprocessing = read_labels(table).rows, ImageOptions().preprocessing()

    def side(split: str) -> tuple[np.ndarray, np.ndarray]:
        some = rows[rows["split"] == split].sample(frac=1, random_state=0)[: counts[split]]
        return some["label"].to_numpy(), features_of(map(Path, some["path"]), preprocessing)

    tower = TextTower(preprocessing.encoder.encoder, revision=preprocessing.encoder.revision)
    axes = {ends: Axis(tower, *ends) for ends in CANDIDATES[name]}
    labels, features = side("train")
    tried = {ends: spearman(labels, axis(features)) for ends, axis in axes.items()}
    for ends, rho in tried.items():
        click.echo(f"Train, {len(labels)} rows: {rho:.3f} {ends}")
    best, (labels, features) = max(tried, key=tried.__getitem__), side("test")
    both = labels, axes[best](features)
    low, high = bootstrap(both, spearman, paired=True, n_resamples=1000, rng=0).confidence_interval
    click.echo(f"Test, {len(labels)} rows: {spearman(*both):.3f} ({low:.2f} to {high:.2f}) {best}")


if __name__ == "__main__":
    main()
