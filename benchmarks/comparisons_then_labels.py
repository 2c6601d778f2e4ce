"""Learn from comparisons made from the training ages, then `adapt` on a few labelled images.

Beside it, two methods learn from those labelled images alone.

python -m benchmarks.comparisons_then_labels data/public/{features/utkface,splits/utk_21_60}
"""

from pathlib import Path

import click
import numpy as np
import pandas as pd

from orderlearn.api.options import FitOptions
from orderlearn.data.datasets.vote_column import vote_column
from orderlearn.data.sampling.scarcity import few_shot
from orderlearn.evaluation.predictions import predict_rows
from orderlearn.methods.method import Method, Task
from orderlearn.methods.trials import fit_method
from orderlearn.models.trials import Trial
from orderlearn.order.metrics import mae
from orderlearn.order.relations import Order
from orderlearn.training.examples import Examples
from orderlearn.training.inputs import Inputs
from orderlearn.training.loop import seed_everything

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def drawn(
    training: pd.DataFrame, images: int, runs: int
) -> tuple[pd.DataFrame, list[pd.DataFrame]]:
    """Return the images to compare, and each run's labelled ones: one of every age.

    The first run has those of the split `shots_1`.
    """
    label_sets = [few_shot(training, 1, seed) for seed in range(runs)]
    others = training[~training["picture"].isin(pd.concat(label_sets)["picture"])]
    return others.sample(images, random_state=0), label_sets


def compared(rows: pd.DataFrame, count: int, random: np.random.Generator) -> pd.DataFrame:
    """Replace the labels with comparisons in which every image takes part. τ is the paper's."""
    circles = [random.permutation(len(rows)) for _ in range(2 * count // len(rows) + 2)]
    pairs = np.concatenate([c[: len(c) // 2 * 2] for c in circles]).reshape(-1, 2)[:count]
    names, ages = rows["image"].to_numpy(), rows["label"].to_numpy()
    counts = np.eye(3)[Order().relation(*ages[pairs.T]).diagonal()]
    votes = vote_column(names, zip(*names[pairs.T], *counts.T, strict=True))
    return rows.assign(votes=votes, label=np.nan)


def errors(
    inputs: Inputs, pairs: pd.DataFrame, labelled: pd.DataFrame, scored: pd.DataFrame
) -> dict[str, float]:
    def trained(method: str, rows: pd.DataFrame) -> Method:
        task = Task(labelled["label"].to_numpy(), (), True, inputs.preprocessing.encoder)
        return fit_method(FitOptions(method=method).settings(task), inputs, Trial(0, 0, rows))

    def error(model: Method) -> float:
        found = predict_rows(model.card, model.outcomes(inputs, scored["row"].to_numpy()), scored)
        return mae(found["label"].to_numpy(), found["estimate"].to_numpy())

    adapted = trained("bradley_terry", pairs)
    adapted.put_on_scale(Examples.of(inputs, labelled))
    return {
        "Comparisons, then adapt": error(adapted),
        "Comparisons and labels together": error(
            trained("bradley_terry", pd.concat([pairs, labelled]))
        ),
        "The labels alone, bradley_terry": error(trained("bradley_terry", labelled)),
        "The labels alone, order": error(trained("order", labelled)),
    }


@click.command(help=__doc__)
@click.argument("features", type=FOLDER)
@click.argument("split", type=FOLDER)
@click.option(
    "--side", type=click.Choice(["validation", "test"]), default="test", show_default=True
)
@click.option("--images", default=1000, show_default=True, help="The number of compared images.")
@click.option("--comparisons", default=2000, show_default=True)
@click.option("--runs", default=5, show_default=True, help="Each draws its own pairs and labels.")
def main(features: Path, split: Path, side: str, images: int, comparisons: int, runs: int) -> None:
    inputs, rows = Inputs.open(features), pd.read_parquet(split / "rows.parquet")
    training, scored = rows[rows["side"] == "train"], rows[rows["side"] == side]
    pool, label_sets = drawn(training, images, runs)
    found = []
    for seed, labelled in enumerate(label_sets):
        seed_everything(seed)
        pairs = compared(pool, comparisons, np.random.default_rng(seed))
        found.append(errors(inputs, pairs, labelled, scored))
    click.echo(f"MAE on {len(scored):,} {side} images, with {len(labelled)} labels")
    table = pd.DataFrame(found).T
    click.echo(table.assign(mean=table.mean(axis=1)).round(2).to_string())


if __name__ == "__main__":
    main()
