"""`Model`, the public interface to a trained model.

Only what `predict` needs is imported here, since a command on one image mostly waits for imports.
"""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from orderlearn.api.cache import Cache
from orderlearn.api.outputs import check_out
from orderlearn.api.paths import Images, OneImage, Paths, expand_images, image_file
from orderlearn.api.predicting import encode, is_estimated, predictions
from orderlearn.api.preprocessor import Preprocessor
from orderlearn.api.rows import Comparison, Prediction
from orderlearn.core.errors import UserError
from orderlearn.core.progress import note
from orderlearn.data.images.status import Status
from orderlearn.data.own_data.layout import Layout
from orderlearn.encoders.settings import OWN
from orderlearn.methods import registry
from orderlearn.methods.method import Method
from orderlearn.methods.order.network import OrderNetwork
from orderlearn.models.card import AnyCard, Card

if TYPE_CHECKING:
    from orderlearn.api.frames import Labels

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
    if encoder and card.preprocessing.encoder.encoder == OWN:
        raise UserError(f"{path} holds its own encoder, so it needs no --encoder")
    moved = {"preprocessing": card.preprocessing.with_encoder_in(Path(encoder))} if encoder else {}
    return Model(method.load(Path(path), **moved))


class Model:
    def __init__(self, network: Method, preprocessor: Preprocessor | None = None) -> None:
        self._network = network
        own = network.card.preprocessing, network.own_encoder
        self._preprocessor = preprocessor or Preprocessor(*own)

    @property
    def scores(self) -> dict[str, dict[str, Any]]:
        """The metrics of each side that `fit`, `adapt` or `distil` held out."""
        return self.card.scores

    @property
    def card(self) -> Card:
        return self._network.card

    def through(self, cache: Cache) -> "Model":
        """Return this model, predicting with the crops and features that `cache` keeps."""
        return Model(self._network, self._preprocessor.through(cache))

    def save(self, out: File, overwrite: bool = False) -> None:
        check_out(Path(out), overwrite)
        self._network.save(Path(out))

    def predict(self, paths: Images, **options: Any) -> pd.DataFrame:
        """Return a row for each image in these files, folders and tables, or in memory."""
        return pd.DataFrame(row.columns() for row in self.stream(paths, **options))

    def stream(
        self,
        paths: Images,
        *,
        keep_unfamiliar: bool = False,
        all_faces: bool = False,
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
        files = expand_images(paths, columns)
        if all_faces and not self.card.preprocessing.alignment.faces:
            raise UserError("--all-faces needs a model that was fit with --faces")
        if self.card.chains_by and not isinstance(self._network, OrderNetwork):
            raise UserError("This baseline has a model for each group, and cannot tell the group")
        if explain is not None:
            from orderlearn.api.explaining import Explainer  # matplotlib is slow to import.

            card = self._comparator("explain").card
            card = card if isinstance(self._network, OrderNetwork) else card.for_explanations()
            check_out(Path(explain), overwrite)
            source = None if references is None else Path(references)
            explainer = Explainer(card, Path(explain), source, columns)
        elif references is not None:
            raise UserError("--references needs --explain")
        choices = keep_unfamiliar, all_faces, explainer
        return predictions(self._network, self._preprocessor, files, *choices)

    def compare(
        self, first: OneImage, second: OneImage, keep_unfamiliar: bool = False
    ) -> Comparison:
        """Say which of two images ranks higher. Swapping them gives the opposite answer."""
        network, features = self._comparator("compare"), list[Any]()
        files = image_file(first, 1), image_file(second, 2)
        for path in files:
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
        return Comparison(str(files[0]), str(files[1]), answer, higher, similar, lower)

    def evaluate(
        self, labels: "Labels", out: File | None = None, overwrite: bool = False, **options: Any
    ) -> dict[str, Any]:
        """Score labels or comparisons (only test rows, if there are any), and report to `out`."""
        from orderlearn.api.evaluating import evaluate

        return evaluate(self._network, self._preprocessor, labels, _path(out), overwrite, options)

    def adapt(
        self, labels: "Labels", out: File | None = None, overwrite: bool = False, **options: Any
    ) -> "Model":
        """Return a copy whose references or scale, and intervals, are these images'."""
        from orderlearn.api.adapting import adapt_to_labels

        own = self._comparator("adapt"), self._preprocessor
        return Model(adapt_to_labels(*own, labels, _path(out), overwrite, options), own[1])

    def distil(
        self, paths: Paths, out: File | None = None, overwrite: bool = False, **options: Any
    ) -> "Model":
        """Return a small, fast model that imitates this one on these images."""
        from orderlearn.api.distilling import distil

        return Model(
            distil(self._network, self._preprocessor, paths, _path(out), overwrite, options)
        )

    def export(self, out: File, overwrite: bool = False) -> None:
        """Write the model as one ONNX file, which goes from pixels to estimates and intervals."""
        from orderlearn.api.exporting import export

        export(self._network, self._preprocessor, Path(out), overwrite)

    def _comparator(self, purpose: str) -> Any:
        if not hasattr(self._network, "compare"):
            raise UserError(
                f"{purpose} needs order learning or bradley_terry, but this is a "
                f"{self.card.method} model"
            )
        return self._network


def _path(file: File | None) -> Path | None:
    return None if file is None else Path(file)
