"""`predict --explain`: each image among its references."""

from pathlib import Path

import numpy as np

from orderlearn.api.preprocessor import Preprocessor
from orderlearn.core.errors import UserError, some
from orderlearn.core.progress import note
from orderlearn.images.status import Status
from orderlearn.models.card import Card
from orderlearn.report.explanation import draw_explanation, references_in_use


class Explainer:
    def __init__(
        self, card: Card, preprocessor: Preprocessor, out: Path, references: Path | None
    ) -> None:
        self.card, self.out = card, out
        self.pictures = _pictures(card, preprocessor, references) if references else {}
        out.mkdir(parents=True, exist_ok=True)

    def draw(
        self, number: int, path: Path, crop: bytes, values: np.ndarray, chain: int, estimate: float
    ) -> None:
        # Numbered as the rows are, since two folders may hold the same name.
        file = self.out / f"{number:04}_{path.stem[:60]}.png"
        draw_explanation(self.card, values, chain, estimate, crop, self.pictures, path.name, file)


def _pictures(card: Card, preprocessor: Preprocessor, source: Path) -> dict[str, bytes]:
    """A model holds its references' names alone, relative to the table or folder it was fit on."""
    folder = source.parent if source.is_file() else source
    names = list(references_in_use(card)["image"])
    crops = preprocessor.crops(folder / name for name in names)
    found = {n: c.bytes for n, c in zip(names, crops, strict=True) if c.status == Status.OK}
    if not found:
        raise UserError(f"None of the references is in {folder}; they are {some(names, 3)}")
    if len(found) < len(names):
        note(f"{len(names) - len(found):,} references are not in {folder}, and are drawn as tiles")
    return found
