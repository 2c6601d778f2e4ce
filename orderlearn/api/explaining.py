"""`predict --explain`, which draws each image beside the references it was compared with."""

from pathlib import Path

import numpy as np

from orderlearn.api.paths import expand
from orderlearn.core.errors import UserError
from orderlearn.core.progress import note, progress
from orderlearn.data.faces.align import align
from orderlearn.data.images.files import ImageFile, read_file
from orderlearn.data.images.status import Status
from orderlearn.data.own_data.layout import Layout
from orderlearn.methods.order.card import OrderCard
from orderlearn.report.explanation import draw_explanation, references_in_use


class Explainer:
    def __init__(self, card: OrderCard, out: Path, references: Path | None, layout: Layout) -> None:
        self.card, self.out = card, out
        self.pictures = _reference_crops(card, references, layout) if references else {}
        out.mkdir(parents=True, exist_ok=True)

    def draw(
        self,
        number: int,
        path: ImageFile,
        crop: bytes,
        values: np.ndarray,
        chain: int,
        estimate: float,
    ) -> None:
        # The row number keeps the files apart, since two folders may hold images of the same name.
        file = self.out / f"{number:04}_{Path(path.name).stem[:60]}.png"
        try:
            draw_explanation(
                self.card, values, chain, estimate, crop, self.pictures, path.name, file
            )
        except OSError as error:
            raise UserError(f"Cannot write {file}: {error.strerror}") from None


def _reference_crops(card: OrderCard, source: Path, layout: Layout) -> dict[str, bytes]:
    """Find the references among the images of the table or folder that the model was fit on."""
    wanted, alignment = set(references_in_use(card)["image"]), card.preprocessing.alignment
    folder = source.parent if source.is_file() else source
    # Formats 1 and 2 hold the references' file names. Later ones hold digests of their pixels.
    paths = {name: folder / name for name in wanted if (folder / name).is_file()}
    if not paths:
        files = expand(source, layout)
        whole = alignment.model_copy(update={"faces": False})  # A digest needs no face detection.
        crops = align(((read_file(file), False) for file in files), whole)
        pairs = progress(zip(files, crops, strict=True), "Finding the references", len(files))
        paths = {crop.digest: file for file, crop in pairs if crop.digest in wanted}
    crops = align(((read_file(path), False) for path in paths.values()), alignment)
    found = {key: c.bytes for key, c in zip(paths, crops, strict=True) if c.status == Status.OK}
    if not found:
        raise UserError(f"None of the references is among the images of {source}")
    if missing := len(wanted) - len(found):
        note(f"{missing:,} references are not among the images of {source}, and are drawn as tiles")
    return found
