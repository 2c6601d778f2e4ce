"""Train a language-driven method: zero-shot, OrdinalCLIP or L2RCLIP."""

from io import BytesIO
from pathlib import Path

import click
import numpy as np

from orderlearn.data.datasets.manifest import About
from orderlearn.methods.language.network import LanguageNetwork
from orderlearn.methods.language.settings import Prompting
from orderlearn.methods.language.train import train_language
from orderlearn.models.trials import SPACE, SPACE_AXES, SPACE_IMAGES, Trial
from orderlearn.training.examples import Examples
from orderlearn.training.inputs import Inputs
from orderlearn.training.trials import run_trials
from stages.common import PATH, params, resuming


@click.command(help=__doc__)
@click.argument("name")
@click.argument("features", type=PATH)
@click.argument("split", type=PATH)
@click.argument("out", type=PATH)
def main(name: str, features: Path, split: Path, out: Path) -> None:
    settings = Prompting.parse(params()["prompt"] | params()["prompts"][name], name)
    inputs = Inputs.open(features)
    grades = About.model_validate_json((split / "about.json").read_text()).grades

    def train(trial: Trial) -> LanguageNetwork:
        network = train_language(Examples.of(inputs, trial.rows), settings, grades)
        if trial.seed == trial.fold == 0:
            test = trial.rows[trial.rows["side"] == "test"]
            shown = test.sample(min(len(test), SPACE_IMAGES), random_state=0)
            v = network.extract(inputs, shown["row"].to_numpy()).cpu().numpy()
            # Without their axes these keep the distances, and cannot be matched to a new photo.
            u, s, _ = np.linalg.svd(v - v.mean(0), full_matrices=False)
            coordinates = (u * s)[:, :SPACE_AXES].astype(np.float16)
            np.savez(space := BytesIO(), features=coordinates, labels=shown["label"])
            network.notes[SPACE] = space.getvalue()
        return network

    with resuming("prompt", settings, [features, split], out, inputs.are_pixels) as work:
        run_trials(train, split, settings.seeds, work, scored=inputs)


if __name__ == "__main__":
    main()
