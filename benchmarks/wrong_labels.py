"""Move 5% of the training labels by two grades, and count how many the report suspects.

python -m benchmarks.wrong_labels data/public/features/coffee data/public/splits/coffee
"""

from functools import partial
from pathlib import Path

import click
import numpy as np

from orderlearn.evaluation.predictions import predict_trial
from orderlearn.methods.ridge.with_order import OrderRidgeSettings
from orderlearn.methods.trials import fit_method, run_trial
from orderlearn.models.trials import trials
from orderlearn.report.suspects import by_suspicion
from orderlearn.training.inputs import Inputs


@click.command(help=__doc__)
@click.argument("features", type=click.Path(exists=True, path_type=Path))
@click.argument("split", type=click.Path(exists=True, path_type=Path))
def main(features: Path, split: Path) -> None:
    inputs, settings = (
        Inputs.open(features),
        OrderRidgeSettings(scale="arithmetic", tau=0, min_steps=300),
    )
    for trial in trials(split, 3):
        rows, random = trial.training.copy(), np.random.default_rng(trial.seed)
        moved = rows.sample(frac=0.05, random_state=trial.seed)
        wrong = moved["label"] + random.choice([-2, 2], len(moved))
        rows.loc[moved.index, "label"] = wrong.where(
            wrong.isin(rows["label"]), 2 * moved["label"] - wrong
        )
        trial = trial._replace(rows=rows)
        model, _ = run_trial(partial(fit_method, settings, inputs), trial, inputs, None, None)
        ranked = by_suspicion(*predict_trial(model.card, trial, None, model.cross_validated))
        found = moved["image"].isin(ranked["image"][: len(rows) // 10]).mean()
        click.echo(f"Seed {trial.seed}: {found:.1%} of {len(moved)} are among the most suspect 10%")


if __name__ == "__main__":
    main()
