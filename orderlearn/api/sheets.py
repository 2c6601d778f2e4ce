"""`sort --sheet` writes a contact sheet as one file, with its thumbnails inside."""

import os
from base64 import b64encode
from pathlib import Path

import pandas as pd

from orderlearn.api.outputs import check_out
from orderlearn.core.errors import UserError
from orderlearn.core.files import atomic_write
from orderlearn.core.progress import note, progress
from orderlearn.data.images.thumbnails import thumbnail
from orderlearn.render.document import write_text
from orderlearn.render.sheet import MARK, Tile, sheet_page

MANY = 2000  # Above this, thumbnails are smaller, so that the file stays quick to open.


def check_sheet(path: Path, overwrite: bool) -> None:
    """Refuse, before any work is done, to replace a file that is not an earlier sheet."""
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise UserError(f"--sheet needs the name of an .html file, not {path}")
    check_out(path.parent, overwrite=True)
    if path.exists() and not overwrite and MARK.encode() not in path.read_bytes()[:200]:
        raise UserError(f"{path} is not a contact sheet. Name another file, or pass --overwrite.")


def write_sheet(order: pd.DataFrame, title: str, path: Path) -> None:
    ranked, files = order.dropna(), [Path(image).absolute() for image in order["image"]]
    side, quality = (224, 75) if len(ranked) <= MANY else (112, 60)
    # Images on several of Windows' drives have no folder in common.
    shared = len({file.anchor for file in files}) == 1
    top = len(Path(os.path.commonpath([file.parent for file in files])).parts) if shared else 0
    names, tiles = ["/".join(file.parts[top:]) for file in files], []
    for place in progress(ranked.index, "Drawing the sheet"):
        picture = b64encode(thumbnail(files[place], side, quality)).decode()
        address, score = f"data:image/jpeg;base64,{picture}", ranked["score"][place]
        tiles.append(Tile(names[place], score, address, files[place].as_uri()))
    left_out = list(zip(names, order["status"], strict=True))[len(ranked) :]
    try:
        with atomic_write(path) as draft:
            write_text(draft, sheet_page(title, tiles, left_out))
    except OSError as error:
        raise UserError(f"Cannot write to {path}: {error.strerror}") from None
    note(f"Sheet: {path}")
