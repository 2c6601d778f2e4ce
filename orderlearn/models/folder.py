"""Saving a model's card and weights so that both are replaced atomically.

No file system renames two files in one step. So the new weights are first written under a pending
name that holds their checksum, then the card is replaced, and then the weights get their final
name. The card names its weights by their checksum, so replacing it is the step that switches from
the old model to the new one.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

from orderlearn.core.errors import UserError
from orderlearn.core.files import LOCK, TEMPORARY, flush, locked_folder, remove
from orderlearn.models.card import CARD, WEIGHTS


def write_model(folder: Path, card_json: str, weights: bytes) -> None:
    """Write or replace the model in `folder`. The card must hold the SHA-256 of `weights`."""
    pending = _pending(folder, hashlib.sha256(weights).hexdigest())
    draft = folder / f"{TEMPORARY}file"
    try:
        with locked_folder(folder):
            _finish_pending(folder)
            try:
                for path, content in ((pending, weights), (folder / CARD, card_json.encode())):
                    draft.write_bytes(content)
                    flush(draft)
                    draft.replace(path)
            finally:
                _finish_pending(folder)
    except OSError as error:
        raise UserError(f"Cannot write to {folder}: {error.strerror}") from None


def read_weights(folder: Path, sha256: str | None) -> bytes:
    """Read the weights that have this checksum. The oldest cards have none, and accept any."""
    # The pending file comes first, because a writer may rename it at any moment.
    for path in (_pending(folder, sha256), folder / WEIGHTS):
        with suppress(OSError):
            content = path.read_bytes()
            if sha256 in (None, hashlib.sha256(content).hexdigest()):
                return content
    raise UserError(f"{folder / WEIGHTS} is missing, damaged or another model's")


def _pending(folder: Path, sha256: str | None) -> Path:
    return folder / f"{TEMPORARY}{sha256}"


def _finish_pending(folder: Path) -> None:
    """Give pending weights their final name if the card names them, and delete other leftovers."""
    card = (folder / CARD).read_bytes() if (folder / CARD).exists() else b""
    for path in set(folder.glob(f"{TEMPORARY}*")) - {folder / LOCK}:
        checksum = path.name.removeprefix(TEMPORARY)
        if len(checksum) == 64 and checksum.encode() in card:
            path.replace(folder / WEIGHTS)
        else:
            remove(path)
