"""A trained model, and what can be done with it."""

from collections.abc import Iterator
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from orderlearn.api.adapting import adapted
from orderlearn.api.labelled import far_out, read_labelled
from orderlearn.api.methods import NETWORKS
from orderlearn.api.outputs import check_out, writing
from orderlearn.api.preprocessor import Preprocessor
from orderlearn.api.rows import Comparison, Paths, Prediction, as_labels, expand
from orderlearn.api.scoring import describe, score
from orderlearn.comparator.network import OrderNetwork
from orderlearn.core.errors import UserError
from orderlearn.core.progress import batched, note, progress
from orderlearn.evaluation.estimate import estimate, predicted_chains, with_intervals
from orderlearn.evaluation.predictions import predict_rows
from orderlearn.images.status import Status
from orderlearn.models.card import Card
from orderlearn.training.ranker import Ranker

File = str | PathLike[str]


def load(path: File) -> "Model":
    """Open a model's folder, as `fit` or the pipeline wrote it."""
    card = Card.load(Path(path))
    if card.method not in NETWORKS:
        raise UserError(f"{path} uses the method {card.method!r}, which this orderlearn lacks")
    if card.synthetic:
        note("This model was trained on synthetic images")
    return Model(NETWORKS[card.method].load(Path(path)))


class Model:
    def __init__(self, ranker: Ranker, preprocessor: Preprocessor | None = None) -> None:
        self._ranker = ranker
        if preprocessor:
            self._preprocessor = preprocessor
        # After `fit` or `adapt`, the figures of merit on each held-out side.
        self.scores: dict[str, dict[str, Any]] = {}

    @property
    def card(self) -> Card:
        return self._ranker.card

    @cached_property
    def _preprocessor(self) -> Preprocessor:
        return Preprocessor(self.card.preprocessing)

    def save(self, out: File, overwrite: bool = False) -> None:
        with writing(Path(out), overwrite) as folder:
            self._ranker.save(folder)

    def predict(self, paths: Paths, **explaining: Any) -> pd.DataFrame:
        """One row for each image among these files and folders, in order. See `stream`."""
        return pd.DataFrame(self.stream(paths, **explaining))

    def stream(
        self,
        paths: Paths,
        *,
        explain: File | None = None,
        references: File | None = None,
        overwrite: bool = False,
    ) -> Iterator[Prediction]:
        """Give the rows as they are ready.

        `explain` is a folder for a drawing of each image among its references. They are labelled
        tiles, unless `references` names the table or folder that the model was fit on.
        """
        files, explainer = expand(paths), None
        if self.card.order is None and len(self.card.chains) > 1:
            raise UserError("This baseline has a model for each group, and cannot tell the group")
        if explain is not None:
            from orderlearn.api.explaining import Explainer  # matplotlib is slow to import

            self._comparator("explain")
            check_out(Path(explain), overwrite)
            source = None if references is None else Path(references)
            explainer = Explainer(self.card, self._preprocessor, Path(explain), source)
        elif references is not None:
            raise UserError("--references needs --explain")
        return self._rows(files, self._preprocessor, explainer)

    def _rows(
        self, files: list[Path], reader: Preprocessor, explainer: Any
    ) -> Iterator[Prediction]:
        card = self.card
        crops = progress(reader.crops(files), "Predicting", len(files))
        for batch in batched(enumerate(zip(files, crops, strict=True), 1), 32):
            inputs = reader.inputs(crop.bytes for _, (_, crop) in batch)
            outcomes = self._ranker.outcomes(inputs, np.arange(len(batch)))
            chains = predicted_chains(card, outcomes)
            found = with_intervals(card, estimate(card, outcomes, chains)).itertuples()
            for (number, (path, crop)), row in zip(batch, found, strict=True):
                if crop.status != Status.OK:
                    yield Prediction(
                        str(path), None, None, None, crop.status, None, None, crop.reason
                    )
                    continue
                chain = chains[row.Index]
                if explainer:
                    values = outcomes.values[row.Index]
                    explainer.draw(number, path, crop.bytes, values, chain, row.estimate)
                value, low, high = as_labels(card, row.estimate, row.low, row.high)
                name = card.chains[chain] if len(card.chains) > 1 else None
                yield Prediction(
                    str(path), value, low, high, crop.status, row.at_edge, name, crop.reason
                )

    def compare(self, first: File, second: File) -> Comparison:
        """Which of two images ranks higher. Swapping them mirrors the answer."""
        network, features = self._comparator("compare"), []
        for path in (Path(first), Path(second)):
            if not path.is_file():
                raise UserError(f"No such file: {path}")
            (crop,) = self._preprocessor.crops([path])
            if crop.status != Status.OK:
                raise UserError(f"{path}: {crop.reason}")
            inputs = self._preprocessor.inputs([crop.bytes])
            features.append(network.extractor.extract(inputs, np.arange(1)))
        higher, similar, lower = (round(float(p), 4) for p in network.compare(*features))
        answer = "higher" if higher > lower else "lower"
        if higher == lower or similar >= max(higher, lower):
            answer = "similar"
        return Comparison(str(first), str(second), answer, higher, similar, lower)

    def evaluate(
        self, labels: File, out: File | None = None, overwrite: bool = False
    ) -> dict[str, Any]:
        """Score labelled images, and write a report to `out`. With a `split`, only test rows."""
        if out is not None:
            check_out(Path(out), overwrite)
        labelled = read_labelled(Path(labels), self.card.grades)
        rows = labelled.rows
        if (rows["split"] != "").any():
            rows = rows[rows["split"] == "test"]
            if rows.empty:
                raise UserError(f"{labels} has a split column, but no test row to score")
            note(f"Scoring the {len(rows):,} test rows")
        own = {reference[:2] for reference in self.card.references}
        if seen := len(own.intersection(zip(rows["image"], rows["label"], strict=True))):
            note(
                f"{seen:,} of these images have the name and label of one of the model's "
                "references. If it was fit on them, it will do worse on new images."
            )
        given, inputs = self._preprocessor.dataset(rows)
        usable = given[given["problem"] == ""]
        outcomes = self._ranker.outcomes(inputs, usable["row"].to_numpy())
        result = score(self.card, predict_rows(self.card, outcomes, usable))
        if out is not None:
            from orderlearn.report.model_report import write_model_report

            failed = given.loc[given["problem"] != "", ["image", "problem"]]
            skipped = pd.concat([labelled.skipped, failed.rename(columns={"problem": "reason"})])
            with writing(Path(out), overwrite) as folder:
                write_model_report(result, Path(labels).resolve().stem, skipped, folder)
        return result.summary

    def adapt(self, labels: File, out: File | None = None, overwrite: bool = False) -> "Model":
        """A new model: this comparator, with references and intervals from these images."""
        network = self._comparator("adapt")
        if out is not None:
            check_out(Path(out), overwrite)
        labelled = read_labelled(Path(labels), self.card.grades)
        rows = labelled.rows[labelled.rows["split"] != "test"].assign(split="")
        if rows.empty:
            raise UserError(f"{labels} has only test rows, which adapt leaves alone")
        faces = self.card.preprocessing.alignment.faces
        if odd := "" if self.card.grades else far_out(rows, faces):
            note(odd)
        network, found = adapted(network, *self._preprocessor.dataset(rows))
        model = Model(network, self._preprocessor)
        if out is not None:
            model.save(out, overwrite)
        model.scores["validation"] = score(model.card, found).summary
        note(describe("Cross-validation", model.scores["validation"]))
        return model

    def _comparator(self, purpose: str) -> OrderNetwork:
        if not isinstance(self._ranker, OrderNetwork):
            raise UserError(
                f"{purpose} needs order learning, but this is a {self.card.method} model"
            )
        return self._ranker
