"""Scoring a model's estimates of labelled or compared images."""

import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from orderlearn.api.dataset import Dataset, read_dataset
from orderlearn.api.outputs import writing
from orderlearn.api.preprocessor import Preprocessor
from orderlearn.core.errors import UserError, some
from orderlearn.core.progress import note
from orderlearn.data.sampling.units import units
from orderlearn.evaluation.predictions import predict_rows
from orderlearn.evaluation.result import Result
from orderlearn.evaluation.summary import summary
from orderlearn.evaluation.votes import vote_scores
from orderlearn.methods.method import Method
from orderlearn.methods.seen import Role
from orderlearn.models.card import Card
from orderlearn.order.defaults import cs_tolerance
from orderlearn.report.wording import votes_verdict

MIN_PEOPLE = 5  # A bootstrap over fewer people gives no useful interval.


class Report(NamedTuple):
    result: Result
    held_out: pd.DataFrame  # Wrong labels are looked for among these predictions.
    crops: Sequence[bytes]
    skipped: pd.DataFrame  # The `image` and `reason` of each row that was not scored.

    def write(self, title: str, out: Path, overwrite: bool) -> None:
        from orderlearn.report.model_report import write_model_report  # matplotlib is slow.

        with writing(out, overwrite) as folder:
            write_model_report(self.result, title, self.skipped, folder, self.held_out, self.crops)


def score(card: Card, predictions: pd.DataFrame) -> Result:
    predictions = predictions.assign(side="test", seed=0, fold=0)
    level = cs_tolerance(card.ranks, card.ranks_are_ages)
    return Result(summary(predictions, level, card), predictions, card)


def unusable(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.loc[rows["problem"] != "", ["image", "problem"]].rename(
        columns={"problem": "reason"}
    )


def evaluate_rows(network: Method, reader: Preprocessor, rows: pd.DataFrame) -> Report:
    _note_references(network, rows)
    dataset = read_dataset(reader, rows)
    found, left_out, counts = _predict_unseen(network, dataset)
    result = score(network.card, found)
    result.summary.update(counts)
    return Report(result, found, dataset.crops, left_out)


def evaluate_votes(
    network: Method, reader: Preprocessor, rows: pd.DataFrame
) -> tuple[dict[str, Any], pd.DataFrame]:
    """Score the comparisons among these rows. Also return the images that were left out."""
    found, left_out, counts = _predict_unseen(network, read_dataset(reader, rows))
    return vote_scores(found.assign(seed=0, fold=0), found) | counts, left_out


def _predict_unseen(
    network: Method, dataset: Dataset
) -> tuple[pd.DataFrame, pd.DataFrame, dict[str, int]]:
    given, known = dataset.rows, already_seen(network, dataset, ["trained", "adapted"])
    if (given["split"] == "test").any():
        given = given[given["split"] == "test"]
    known = known[known.isin(given["image"])]
    reasons = given["problem"].mask(given["image"].isin(known), "already seen by the model")
    usable = given[reasons == ""]
    if usable.empty:
        own = network.card.scores.get("validation")
        raise UserError(
            "The model has already seen all of these images or their subjects, so its error on "
            "them would say nothing about new ones. Give it other images, or use `fit --report`."
            + (f" Its held-out MAE was {own['mae']:.4g}." if own else "")
        )
    places = usable["row"].to_numpy()
    found = predict_rows(network.card, network.outcomes(dataset.inputs, places), usable)
    unfamiliar = usable["image"][
        ~network.seen.is_familiar(network.features(dataset.inputs, places))
    ]
    if len(unfamiliar):
        note(f"{len(unfamiliar):,} images are unfamiliar, and scored too: {some(unfamiliar, 3)}")
    counts = {"unfamiliar": len(unfamiliar), "already_seen": len(known)}
    return found, given[["image"]].assign(reason=reasons)[reasons != ""], counts


def _note_references(network: Method, rows: pd.DataFrame) -> None:
    """Warn of images named like a reference, as formats 1 and 2 have no fingerprints to check."""
    named = {reference[:2] for reference in getattr(network.card, "references", ())}
    if count := len(named.intersection(zip(rows["image"], rows["label"], strict=True))):
        note(
            f"{count:,} of these images have the name and label of one of the model's "
            "references. If it was fit on them, it will do worse on new images."
        )


def already_seen(network: Method, dataset: Dataset, roles: Sequence[Role]) -> pd.Series:
    """Report and return the images that the model has seen, or whose subject it has seen."""
    rows = dataset.rows[dataset.rows["problem"] == ""]
    known = network.seen.recognises([dataset.crops[row] for row in rows["row"]], roles)
    unit = units(rows)
    names = rows.loc[unit.isin(unit[known]), "image"]
    if len(names):
        others = len(names) - known.sum()
        note(
            f"The model has already seen {known.sum():,} of these images"
            + (f", and the subjects or pictures of {others:,} more" if others else "")
            + f". They count in no error or interval: {some(names, 3)}"
        )
    return names


def describe(title: str, scores: dict[str, Any]) -> str:
    if "agreement" in scores:
        return f"{title}: {votes_verdict(scores)}"
    low, high = scores["mae_interval"]
    has_interval = low < high and (scores["people"] or scores["n"]) >= MIN_PEOPLE
    interval = f" (95% interval {low:.4g} to {high:.4g})" if has_interval else ""
    people = f" of {scores['people']:,} subjects" if scores["people"] else ""
    verdict = "" if scores["mae"] < scores["median_mae"] else " The model does no better."
    if scores["leaked"] and scores["unleaked_mae"] is not None:
        verdict += (
            f" Without the {scores['leaked']:,} images that share a picture or a subject with "
            f"training: {scores['unleaked_mae']:.4g}."
        )
    return (
        f"{title}: MAE {scores['mae']:.4g}{interval} on {scores['n']:,} images{people}. "
        f"Guessing the median: {scores['median_mae']:.4g}.{verdict}\n{_details(scores)}"
    ).rstrip()


def _details(scores: dict[str, Any]) -> str:
    """Describe the agreement on grades, with their confusion matrix, or else the correlations."""
    if "confusion" not in scores:
        names = {"pearson": "Pearson's r", "spearman": "Spearman's ρ"}
        known = (f"{name} {scores[key]:.3f}" for key, name in names.items() if scores[key])
        return textwrap.indent(", ".join(known), "  ")
    names, counts = scores["confusion"]["names"], scores["confusion"]["counts"]
    table = pd.DataFrame(counts, names, names).rename_axis(index="true", columns="estimated")
    table["recall"] = [
        f"{r:.0%}" if (r := scores["recall"].get(n)) is not None else "" for n in names
    ]
    kappa = "" if scores["qwk"] is None else f", quadratic weighted kappa {scores['qwk']:.3f}"
    return textwrap.indent(f"Accuracy {scores['accuracy']:.1%}{kappa}\n{table.to_string()}", "  ")
