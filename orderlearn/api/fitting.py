"""`fit`, which runs all the steps of the pipeline on one dataset."""

import inspect
from functools import partial
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from orderlearn.api.cache import checkpoint_folder
from orderlearn.api.comparing import fit_comparisons
from orderlearn.api.dataset import read_dataset
from orderlearn.api.frames import Labels, as_file, category_order
from orderlearn.api.holding_out import hold_out, subsample
from orderlearn.api.labelled import read_labelled, refuse_missing_codes
from orderlearn.api.model import Model
from orderlearn.api.options import FitOptions, without_none
from orderlearn.api.outputs import check_out
from orderlearn.api.preprocessor import Preprocessor
from orderlearn.api.scoring import Report, describe, score, unusable
from orderlearn.api.validating import cross_validate, show_progress
from orderlearn.api.zero_shot import fit_zero_shot
from orderlearn.core.errors import UserError
from orderlearn.core.progress import note
from orderlearn.core.work import fingerprint
from orderlearn.data.own_data.comparisons import holds_comparisons
from orderlearn.data.own_data.labels import Labelled
from orderlearn.evaluation.predictions import predict_trial
from orderlearn.methods import registry
from orderlearn.methods.trials import fit_method, run_trial
from orderlearn.models.card import Preprocessing
from orderlearn.models.trials import Trial
from orderlearn.training.settings import MethodSettings

MIN_IMAGES = 10


def fit(
    labels: Labels | None = None,
    out: str | PathLike[str] | None = None,
    *,
    overwrite: bool = False,
    **options: Any,
) -> Model:
    """Train on a table of labelled images or of comparisons, or on a folder of class folders.

    The options are those of `orderlearn fit`, and the settings of the method.
    """
    implied = {"order": category_order(labels, options.get("label_column"))}
    with as_file(labels, without_none(implied) | without_none(options)) as (source, options):
        chosen = FitOptions.parse(options)
        for folder in filter(None, [out, chosen.report]):
            check_out(Path(folder), overwrite)
        if chosen.ranks and (source or chosen.comparisons):
            raise UserError(
                "--ranks is for --method zero_shot without labels, which bring their own"
            )
        if source and not chosen.comparisons and holds_comparisons(source, chosen):
            source, chosen = None, chosen.model_copy(update={"comparisons": source})
        if (chosen.comparisons or not source) and (chosen.folds or chosen.report):
            raise UserError("--folds and --report are for labels alone. Try `orderlearn evaluate`.")
        labelled, report = _read(source, chosen) if source else None, None
        if chosen.comparisons:
            model = fit_comparisons(chosen.comparisons, labelled, chosen)
        elif labelled:
            model, report = _fit_labels(labelled, chosen)
        else:
            model = fit_zero_shot(chosen)
    if out is not None:
        model.save(out, overwrite)
    if source and report and chosen.report:
        # The model's own files may be in the same folder by now.
        report.write(source.resolve().stem, chosen.report, overwrite=True)
        note(f"Report: {chosen.report / 'index.html'}")
    for side, scores in model.scores.items():
        note(describe(side.title(), scores))
    return model


def _read(source: Path, chosen: FitOptions) -> Labelled:
    labelled = read_labelled(source, chosen.order, chosen)
    if not labelled.grades:
        # A user who sets the scale has looked at the labels.
        has_scale = chosen.scale is not None or chosen.tau is not None
        refuse_missing_codes(labelled.rows, chosen.keep_outliers or has_scale, chosen.faces)
    return labelled


def _fit_labels(labelled: Labelled, chosen: FitOptions) -> tuple[Model, Report]:
    used = subsample(labelled.rows, chosen.sample, chosen.seed)
    task = chosen.task(_training_labels(used, chosen).to_numpy(), labelled.grades)
    settings = chosen.settings(task)

    reader = Preprocessor(chosen.preprocessing(task.encoder))
    # The rows are sorted as in the pipeline, so that a table's order does not change the model.
    used = used.sort_values("image", kind="stable", ignore_index=True)
    dataset = read_dataset(reader, used, True, partial(show_progress, reader.preprocessing))
    crossed = bool(chosen.folds) or registry.method(settings.method).validates_itself
    rows, inputs = hold_out(dataset.rows, chosen.seed, crossed), dataset.inputs
    if chosen.folds:
        rows["side"] = rows["side"].replace("validation", "train")
    trial, train = (
        Trial(chosen.seed, 0, rows, labelled.grades),
        partial(fit_method, settings, inputs),
    )
    folds = [*cross_validate(train, trial, inputs, chosen.folds)] if chosen.folds else []
    with checkpoint_folder(_resume_key(trial, settings, reader.preprocessing)) as checkpoints:
        fitted, outcomes = run_trial(train, trial, inputs, checkpoints, "trained")
    own = None if folds else fitted.cross_validated
    card, found = predict_trial(fitted.card, trial, outcomes, own, folds=folds)

    sides = [side for side in ("validation", "test") if (found["side"] == side).any()]
    results = {side: score(card, found[found["side"] == side]) for side in sides}
    fitted.card = card.with_scores({side: results[side].summary for side in sides})
    skipped = pd.concat([labelled.skipped, unusable(dataset.rows)])
    return Model(fitted, reader), Report(results[sides[-1]], found, dataset.crops, skipped)


def _training_labels(rows: pd.DataFrame, options: FitOptions) -> pd.Series:
    """Return the labels that may be trained on. Too few are refused before any image is read."""
    rows = rows[rows["split"].isin(["", "train"])]
    if len(rows) < MIN_IMAGES:
        raise UserError(f"fit needs at least {MIN_IMAGES} images to train on, not {len(rows)}")
    if rows["label"].nunique() < 2:
        raise UserError("All the images have the same label, so there is no order to learn")
    if options.chains == "group" and rows.loc[rows["group"] != "", "group"].nunique() < 2:
        raise UserError("Chains by group need a group column with at least two values")
    return rows["label"]


def _resume_key(trial: Trial, settings: MethodSettings, preprocessing: Preprocessing) -> str:
    """Hash the data, split, settings and code. A run resumes only from checkpoints with its key."""
    columns = ["row", "digest", "label", "group", "side"]
    facts = [trial.seed, trial.grades, trial.rows[columns].to_csv(), settings, preprocessing]
    code = {Path(__file__).parents[1], Path(inspect.getfile(registry.method(settings.method)))}
    return fingerprint([*facts, version("torch")], sorted(code))
