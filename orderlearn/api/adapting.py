"""Give a trained model new references or a scale, and intervals, from a few labelled images."""

import copy
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from orderlearn.api.dataset import Dataset, read_dataset, usable_rows
from orderlearn.api.frames import Labels, as_file
from orderlearn.api.labelled import read_for
from orderlearn.api.options import table_options
from orderlearn.api.preprocessor import Preprocessor
from orderlearn.api.scoring import already_seen, describe, score
from orderlearn.core.errors import UserError
from orderlearn.core.progress import note
from orderlearn.data.sampling.settings import RectifySettings, SplitSettings
from orderlearn.data.sampling.splits import split
from orderlearn.data.sampling.units import units
from orderlearn.evaluation.predictions import calibrate, predict_rows
from orderlearn.methods.method import Method
from orderlearn.methods.order.adapt import adapt
from orderlearn.methods.order.card import OrderCard
from orderlearn.methods.order.network import OrderNetwork
from orderlearn.methods.order.settings import AdaptSettings
from orderlearn.methods.ridge.with_order import OrderAndRidge
from orderlearn.methods.scores.method import BradleyTerry
from orderlearn.order.metrics import pearson
from orderlearn.report.wording import range_name
from orderlearn.training.examples import Examples

FOLDS = 10
AGAINST_SCORES = (
    "The labels do not rise with the model's scores. Check that they run in the direction of the "
    "comparisons, or add more of them."
)


def adapt_to_labels(
    network: Any,
    reader: Preprocessor,
    labels: Labels,
    out: Path | None,
    overwrite: bool,
    options: dict[str, Any],
) -> Method:
    """Return a copy of a network that compares, with these images' references or scale."""
    with as_file(labels, options) as (source, options):
        labelled = read_for(network.card, source, table_options(options, out, overwrite))
        rows = labelled.rows[labelled.rows["split"] != "test"].assign(split="")
        if rows.empty:
            raise UserError(f"{source} has only test rows, which adapt does not use")
        dataset = read_dataset(reader, rows)
    network = network.without_ridge() if isinstance(network, OrderAndRidge) else network
    changed, found = adapted(network, dataset, labelled.grades)
    scores = {} if found.empty else {"validation": score(changed.card, found).summary}
    changed.card = changed.card.with_scores(scores)
    if out is not None:
        changed.save(out)
    if scores:
        note(describe("Cross-validation", scores["validation"]))
    else:
        note("No image is left to measure the error on, so intervals span all the labels")
    return changed


def adapted(
    network: OrderNetwork | BradleyTerry, dataset: Dataset, grades: tuple[str, ...]
) -> tuple[Method, pd.DataFrame]:
    """Return the adapted network, and a cross-validated estimate of each image.

    Every image may become a reference, so the intervals come from cross-validation. Images that
    the comparator was trained on are references too, but their errors would be too small to count.
    """
    given, _, inputs = dataset
    network, usable = copy.deepcopy(network), usable_rows(given)

    def adapt_to(rows: pd.DataFrame) -> None:
        examples = Examples.of(inputs, rows, grades=grades)
        if isinstance(network, BradleyTerry):
            network.put_on_scale(examples)
        else:
            selection = AdaptSettings(keep=network.card.rule.per_class)
            adapt(network, examples, units(rows).to_numpy(), selection)

    if usable["label"].nunique() < 2 or units(usable).nunique() < 3:
        raise UserError("adapt needs two different labels, and three subjects or pictures")
    if isinstance(network, BradleyTerry):
        scores, _ = network.scores(network.features(inputs, usable["row"].to_numpy()))
        if (pearson(usable["label"].to_numpy(), scores) or 0) <= 0:
            raise UserError(AGAINST_SCORES)
    settings = SplitSettings(folds=min(FOLDS, units(usable).nunique()), validation=0)
    try:
        rows, _ = split(usable, usable, None, settings, RectifySettings())
    except UserError:
        raise UserError(
            "adapt leaves subjects out in turn, and once that leaves a single label. "
            "Add images of the rarer labels."
        ) from None
    tables = []
    for _, fold in rows.groupby("fold"):
        adapt_to(fold[fold["side"] == "train"])
        test = fold[fold["side"] == "test"]
        outcomes = network.outcomes(inputs, test["row"].to_numpy())
        tables.append(predict_rows(network.card, outcomes, test))
    found = pd.concat(tables, ignore_index=True).assign(side="validation")
    adapt_to(usable.assign(side="train"))
    if isinstance(network, OrderNetwork):
        _note_unusable_labels(network.card, usable["label"].to_numpy())
    network.remember(inputs, usable, "adapted")
    known = already_seen(network, dataset, ["trained"])
    network.card, found = calibrate(network.card, found[~found["image"].isin(known)])
    return network, found


def _note_unusable_labels(card: OrderCard, labels: np.ndarray) -> None:
    assert card.trained_range
    lowest, highest = card.trained_range
    if outside := ((labels < lowest) | (labels > highest)).sum():
        narrowed = not card.posterior and not card.can_order(labels).all()
        note(
            f"{outside:,} images lie outside the range that the comparator was trained on, "
            f"{range_name(lowest, highest, card.grades)}. "
            + ("Estimates stay within that range." if narrowed else "It orders those less well.")
        )
