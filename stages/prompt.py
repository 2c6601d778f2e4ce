"""Train a language-driven method: zero-shot, OrdinalCLIP or L2RCLIP."""

from io import BytesIO

import numpy as np

from orderlearn.methods.entries import parse_entry
from orderlearn.methods.language.network import LanguageNetwork
from orderlearn.methods.method import Method
from orderlearn.methods.trials import fit_method
from orderlearn.models.trials import SPACE, SPACE_AXES, SPACE_IMAGES, Trial
from stages.common import params
from stages.training import Job, training_command


@training_command
def main(job: Job) -> None:
    settings = parse_entry(params(), "prompts", job.name)

    def train(trial: Trial) -> Method:
        network = fit_method(settings, job.inputs, trial)
        if trial.seed == trial.fold == 0 and isinstance(network, LanguageNetwork):
            test = trial.rows[trial.rows["side"] == "test"]
            shown = test.sample(min(len(test), SPACE_IMAGES), random_state=0)
            v = network.extract(job.inputs, shown["row"].to_numpy()).cpu().numpy()
            # These coordinates keep the distances, but cannot be matched to a new photo.
            u, s, _ = np.linalg.svd(v - v.mean(0), full_matrices=False)
            coordinates = (u * s)[:, :SPACE_AXES].astype(np.float16)
            np.savez(space := BytesIO(), features=coordinates, labels=shown["label"])
            network.report_files[SPACE] = space.getvalue()
        return network

    job.run(settings, train, settings.seeds)


if __name__ == "__main__":
    main()
