"""`Model`, the public interface to a trained model."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from orderlearn.api.adapting import adapted
from orderlearn.api.cache import Cache
from orderlearn.api.labelled import read_labelled, refuse_missing_codes
from orderlearn.api.options import TableOptions, without_none
from orderlearn.api.outputs import check_out, writing
from orderlearn.api.paths import Paths, expand
from orderlearn.api.predicting import encode, is_estimated, predictions
from orderlearn.api.preprocessor import Preprocessor
from orderlearn.api.rows import Comparison, Prediction
from orderlearn.api.scoring import describe, evaluate_rows, evaluate_votes, score
from orderlearn.core.errors import UserError
from orderlearn.core.progress import note
from orderlearn.data.images.status import Status
from orderlearn.data.own_data.comparisons import holds_comparisons, read_comparisons
from orderlearn.data.own_data.labels import Labelled
from orderlearn.data.own_data.layout import Layout
from orderlearn.methods import registry
from orderlearn.methods.method import Method
from orderlearn.methods.order.network import OrderNetwork
from orderlearn.methods.scores.card import ScoreCard
from orderlearn.methods.scores.method import BradleyTerry
from orderlearn.models.card import AnyCard, Card
from orderlearn.report.votes_report import write_votes_report

File = str | PathLike[str]


def load(path: File, encoder: File | None = None) -> "Model":
    """Open a model's folder. `encoder` says where the folder of its encoder has moved to."""
    card = AnyCard.load(Path(path))
    try:
        method = registry.method(card.method)
    except UserError:
        raise UserError(
            f"{path} uses the method {card.method!r}, which this orderlearn lacks. "
            "Install the package that adds it."
        ) from None
    if card.synthetic:
        note("This model was trained on synthetic images")
    moved = {"preprocessing": card.preprocessing.with_encoder_in(Path(encoder))} if encoder else {}
    return Model(method.load(Path(path), **moved))


class Model:
    def __init__(self, network: Method, preprocessor: Preprocessor | None = None) -> None:
        self._network = network
        self._preprocessor = preprocessor or Preprocessor(network.card.preprocessing)
        # `fit` and `adapt` store their validation and test metrics here.
        self.scores: dict[str, dict[str, Any]] = {}

    @property
    def card(self) -> Card:
        return self._network.card

    def through(self, cache: Cache) -> "Model":
        """Return this model, predicting with the crops and features that `cache` keeps."""
        return Model(self._network, self._preprocessor.through(cache))

    def save(self, out: File, overwrite: bool = False) -> None:
        check_out(Path(out), overwrite)
        self._network.save(Path(out))

    def predict(self, paths: Paths, **options: Any) -> pd.DataFrame:
        """Return a row for each image in these files, folders and tables. See `stream`."""
        return pd.DataFrame(self.stream(paths, **options))

    def stream(
        self,
        paths: Paths,
        *,
        keep_unfamiliar: bool = False,
        explain: File | None = None,
        references: File | None = None,
        overwrite: bool = False,
        **layout: Any,
    ) -> Iterator[Prediction]:
        """Yield the prediction for each image as soon as it is ready.

        `explain` names a folder for drawings of each image among its references. The references are
        drawn as labelled tiles, unless `references` names the data that the model was fit on.
        """
        columns, explainer = Layout.parse(layout), None
        files = expand(paths, columns)
        if self.card.chains_by and not isinstance(self._network, OrderNetwork):
            raise UserError("This baseline has a model for each group, and cannot tell the group")
        if explain is not None:
            from orderlearn.api.explaining import Explainer  # matplotlib is slow to import.

            card = self._comparator("explain").card
            card = card.for_explanations() if isinstance(card, ScoreCard) else card
            check_out(Path(explain), overwrite)
            source = None if references is None else Path(references)
            explainer = Explainer(card, Path(explain), source, columns)
        elif references is not None:
            raise UserError("--references needs --explain")
        return predictions(self._network, self._preprocessor, files, keep_unfamiliar, explainer)

    def compare(self, first: File, second: File, keep_unfamiliar: bool = False) -> Comparison:
        """Say which of two images ranks higher. Swapping them gives the opposite answer."""
        network, features = self._comparator("compare"), list[Any]()
        for path in (Path(first), Path(second)):
            (crop,), inputs = encode(
                network, self._preprocessor, [*self._preprocessor.crops([path])]
            )
            if not is_estimated(crop, keep_unfamiliar):
                hint = "; pass --keep-unfamiliar" if crop.status == Status.UNFAMILIAR else ""
                raise UserError(f"{path}: {crop.reason}{hint}")
            extract = (
                network.extractor.extract if isinstance(network, OrderNetwork) else network.features
            )
            features.append(extract(inputs, np.arange(1)))
        higher, similar, lower = (round(float(p), 4) for p in network.compare(*features))
        answer = "higher" if higher > lower else "lower"
        if higher == lower or similar >= max(higher, lower):
            answer = "similar"
        return Comparison(str(first), str(second), answer, higher, similar, lower)

    def evaluate(
        self, labels: File, out: File | None = None, overwrite: bool = False, **options: Any
    ) -> dict[str, Any]:
        """Score labels or comparisons (only test rows, if there are any), and report to `out`."""
        chosen, title = _table_options(options, out, overwrite), Path(labels).resolve().stem
        if holds_comparisons(Path(labels), chosen):
            note((compared := read_comparisons(Path(labels), chosen, testing=True)).summary())
            scores, left_out = evaluate_votes(self._network, self._preprocessor, compared.rows)
            if out is not None:
                skipped = pd.concat([compared.skipped, left_out])
                with writing(Path(out), overwrite) as folder:
                    write_votes_report(scores, title, skipped, self.card.synthetic, folder)
            return scores
        if not self.card.has_scale:
            raise UserError(
                "This model learnt from comparisons, and has no scale to measure labels on. "
                "Give it one with adapt, or evaluate it on comparisons."
            )
        labelled = self._read(labels, chosen)
        rows = labelled.rows
        if (rows["split"] != "").any():
            if not (test := rows["split"] == "test").any():
                raise UserError(f"{labels} has a split column, but no test row to score")
            note(f"Scoring the {test.sum():,} test rows")
            # The other images of their subjects show whether the model has seen those subjects.
            rows = rows[test | rows["subject"].isin(set(rows.loc[test, "subject"]) - {""})]
        result, left_out = evaluate_rows(self._network, self._preprocessor, rows)
        if out is not None:
            from orderlearn.report.model_report import write_model_report

            skipped = pd.concat([labelled.skipped, left_out])
            with writing(Path(out), overwrite) as folder:
                write_model_report(result, title, skipped, folder)
        return result.summary

    def adapt(
        self, labels: File, out: File | None = None, overwrite: bool = False, **options: Any
    ) -> "Model":
        """Return a copy whose references or scale, and intervals, are these images'."""
        network = self._comparator("adapt")
        labelled = self._read(labels, _table_options(options, out, overwrite))
        rows = labelled.rows[labelled.rows["split"] != "test"].assign(split="")
        if rows.empty:
            raise UserError(f"{labels} has only test rows, which adapt does not use")
        changed, found = adapted(network, self._preprocessor.dataset(rows), labelled.grades)
        model = Model(changed, self._preprocessor)
        if out is not None:
            model.save(out, overwrite)
        if found.empty:
            note("No image is left to measure the error on, so intervals span all the labels")
        else:
            model.scores["validation"] = score(model.card, found).summary
            note(describe("Cross-validation", model.scores["validation"]))
        return model

    def _read(self, labels: File, chosen: TableOptions) -> Labelled:
        if chosen.order and self.card.has_scale:
            raise UserError("--order is for a model of comparisons. This one already has a scale.")
        labelled = read_labelled(Path(labels), chosen.order or self.card.grades, chosen)
        if not labelled.grades:
            faces = self.card.preprocessing.alignment.faces
            refuse_missing_codes(labelled.rows, chosen.keep_outliers, faces)
        return labelled

    def _comparator(self, purpose: str) -> OrderNetwork | BradleyTerry:
        if not isinstance(self._network, OrderNetwork | BradleyTerry):
            raise UserError(
                f"{purpose} needs order learning or bradley_terry, but this is a "
                f"{self.card.method} model"
            )
        return self._network


def _table_options(options: dict[str, Any], out: File | None, overwrite: bool) -> TableOptions:
    chosen = TableOptions.parse(without_none(options))
    if out is not None:
        check_out(Path(out), overwrite)
    return chosen
