"""`Model`, the public interface to a trained model."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from orderlearn.api.adapting import adapted
from orderlearn.api.labelled import read_labelled, refuse_missing_codes
from orderlearn.api.options import TableOptions
from orderlearn.api.outputs import check_out, writing
from orderlearn.api.paths import Paths, expand
from orderlearn.api.predicting import encode, is_estimated, predictions
from orderlearn.api.preprocessor import Preprocessor
from orderlearn.api.rows import Comparison, Prediction
from orderlearn.api.scoring import describe, evaluate_rows, score
from orderlearn.core.errors import UserError
from orderlearn.core.progress import note
from orderlearn.data.images.status import Status
from orderlearn.data.own_data.labels import Labelled
from orderlearn.data.own_data.layout import Layout
from orderlearn.methods import registry
from orderlearn.methods.method import Method
from orderlearn.methods.order.network import OrderNetwork
from orderlearn.models.card import AnyCard, Card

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
            check_out(Path(explain), overwrite)
            source = None if references is None else Path(references)
            explainer = Explainer(card, Path(explain), source, columns)
        elif references is not None:
            raise UserError("--references needs --explain")
        return predictions(self._network, self._preprocessor, files, keep_unfamiliar, explainer)

    def compare(self, first: File, second: File, keep_unfamiliar: bool = False) -> Comparison:
        """Say which of two images ranks higher. Swapping them gives the opposite answer."""
        network, features = self._comparator("compare"), []
        for path in (Path(first), Path(second)):
            (crop,), inputs = encode(
                network, self._preprocessor, [*self._preprocessor.crops([path])]
            )
            if not is_estimated(crop, keep_unfamiliar):
                hint = "; pass --keep-unfamiliar" if crop.status == Status.UNFAMILIAR else ""
                raise UserError(f"{path}: {crop.reason}{hint}")
            features.append(network.extractor.extract(inputs, np.arange(1)))
        higher, similar, lower = (round(float(p), 4) for p in network.compare(*features))
        answer = "higher" if higher > lower else "lower"
        if higher == lower or similar >= max(higher, lower):
            answer = "similar"
        return Comparison(str(first), str(second), answer, higher, similar, lower)

    def evaluate(
        self, labels: File, out: File | None = None, overwrite: bool = False, **options: Any
    ) -> dict[str, Any]:
        """Score labelled images (only test rows, if there is a `split`), and report to `out`."""
        labelled = self._read(labels, out, overwrite, options)
        rows = labelled.rows
        if (rows["split"] != "").any():
            rows = rows[rows["split"] == "test"]
            if rows.empty:
                raise UserError(f"{labels} has a split column, but no test row to score")
            note(f"Scoring the {len(rows):,} test rows")
        result, left_out = evaluate_rows(self._network, self._preprocessor, rows)
        if out is not None:
            from orderlearn.report.model_report import write_model_report

            skipped = pd.concat([labelled.skipped, left_out])
            with writing(Path(out), overwrite) as folder:
                write_model_report(result, Path(labels).resolve().stem, skipped, folder)
        return result.summary

    def adapt(
        self, labels: File, out: File | None = None, overwrite: bool = False, **options: Any
    ) -> "Model":
        """Return a copy of this model whose references and intervals come from these images."""
        network = self._comparator("adapt")
        rows = self._read(labels, out, overwrite, options).rows
        rows = rows[rows["split"] != "test"].assign(split="")
        if rows.empty:
            raise UserError(f"{labels} has only test rows, which adapt does not use")
        network, found = adapted(network, self._preprocessor.dataset(rows))
        model = Model(network, self._preprocessor)
        if out is not None:
            model.save(out, overwrite)
        if found.empty:
            note("No image is left to measure the error on, so intervals span all the labels")
        else:
            model.scores["validation"] = score(model.card, found).summary
            note(describe("Cross-validation", model.scores["validation"]))
        return model

    def _read(
        self, labels: File, out: File | None, overwrite: bool, options: dict[str, Any]
    ) -> Labelled:
        chosen = TableOptions.parse(options)
        if out is not None:
            check_out(Path(out), overwrite)
        labelled = read_labelled(Path(labels), self.card.grades, chosen)
        if not labelled.grades:
            faces = self.card.preprocessing.alignment.faces
            refuse_missing_codes(labelled.rows, chosen.keep_outliers, faces)
        return labelled

    def _comparator(self, purpose: str) -> OrderNetwork:
        if not isinstance(self._network, OrderNetwork):
            raise UserError(
                f"{purpose} needs order learning, but this is a {self.card.method} model"
            )
        return self._network
