"""Train a small network to imitate a finished model."""

from pathlib import Path

import click

from orderlearn.data.images.pack import Pack
from orderlearn.encoders.own import OwnEncoder
from orderlearn.methods import registry
from orderlearn.methods.method import Method
from orderlearn.methods.trials import run_trials
from orderlearn.models.card import AnyCard
from orderlearn.models.trials import Trial, check_same_split, trials
from orderlearn.shipping.distil import fit_comparator, teacher_estimates, train_student
from orderlearn.shipping.settings import Distillation
from orderlearn.training.checkpoints import checkpoints_in
from orderlearn.training.inputs import Inputs
from orderlearn.training.loop import repeatable, seed_everything
from stages.common import PATH, params, resuming


@click.command(help=__doc__)
@click.argument("name")
@click.argument("parent", type=PATH)
@click.argument("aligned", type=PATH)
@click.argument("features", type=PATH)
@click.argument("split", type=PATH)
@click.argument("out", type=PATH)
def main(name: str, parent: Path, aligned: Path, features: Path, split: Path, out: Path) -> None:
    settings = Distillation.parse(params()["distil"][name], f"distil.{name}")
    check_same_split(parent, split)
    first, theirs = next(trials(split, 1)), Inputs.open(features)
    teacher = registry.method(AnyCard.load(first.folder(parent)).method).load(first.folder(parent))
    rows, crops = first.training["row"].to_numpy(), Pack(aligned / "crops.arrow")
    taught = teacher_estimates(teacher, theirs, rows)
    with resuming("distil", settings, [parent, aligned, features, split], out) as work:
        seed_everything(first.seed)
        with repeatable(), checkpoints_in(work.checkpoints / "student"):
            lessons = taught["score"].to_numpy(), teacher.features(theirs, rows), crops, rows
            graph = train_student(teacher.card, *lessons, settings)
        encoder = OwnEncoder(graph, settings.encoder)
        facts = {"encoder": settings.encoder, "checksum": encoder.checksum, "parts": encoder.parts}
        inputs = Inputs(theirs.preprocessing.with_changes(**facts), encoder(crops))

        def train(trial: Trial) -> Method:
            labelled = trial.training.assign(label=taught["estimate"].to_numpy())
            return fit_comparator(teacher.card, inputs, labelled, graph)

        run_trials(train, split, 1, inputs, work, "trained")


if __name__ == "__main__":
    main()
