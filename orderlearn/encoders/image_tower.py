"""The weights of SigLIP's image tower. Its text tower is three times as large, in the same file."""

import json
import struct
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub import constants
from tqdm import tqdm

from orderlearn.core.files import atomic_write, locked_folder
from orderlearn.core.progress import note, progress
from orderlearn.encoders.hub import CONFIG, PINS, PROCESSOR, cached, explaining_failures, fetch
from orderlearn.encoders.settings import EncoderSettings, may_read_text

PREFIX, FILE = "vision_model.", "model.safetensors"
CHUNK = 2**25
USUAL = {"hidden_act": "gelu_pytorch_tanh", "layer_norm_eps": 1e-6, "vision_use_head": True}


def read_config(settings: EncoderSettings) -> dict[str, Any]:
    folder = fetch(settings.encoder, settings.revision, [CONFIG])
    return json.loads((folder / CONFIG[0]).read_bytes())


def is_frozen_siglip(settings: EncoderSettings) -> bool:
    """Check whether `SiglipEncoder` can load it. A trained one is saved as transformers has it."""
    if settings.trained or not may_read_text(settings.encoder):
        return False
    if (processor := Path(settings.encoder, PROCESSOR[0])).exists():  # It is a local folder.
        values = json.loads(processor.read_bytes())
        usual = values.get("image_mean") == values.get("image_std") == [0.5] * 3
        if not (usual and Path(settings.encoder, FILE).exists()):
            return False
    elif settings.encoder not in PINS:
        return False
    config = read_config(settings)
    tower = config.get("vision_config") or {}
    return config.get("model_type") == "siglip" and all(
        tower.get(k, v) == v for k, v in USUAL.items()
    )


def image_tower(name: str, revision: str | None) -> Path:
    """Return a file with the tower's weights: the whole model if it is here, or else that part."""
    if name not in PINS or (revision or PINS[name]) != PINS[name]:
        return fetch(name, revision, [(FILE,)]) / FILE
    if whole := cached(name, revision or "main", [(FILE,)]) or cached(name, PINS[name], [(FILE,)]):
        return whole / FILE
    part = Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "image_tower")
    if not (part := part / f"{PINS[name]}.safetensors").exists():
        with explaining_failures(name, PINS[name]), locked_folder(part.parent):
            if not part.exists():  # Another process may have had the lock.
                _download_part(name, part)
    return part


def _download_part(name: str, out: Path) -> None:
    """Copy the range of bytes that holds the tower, under a header that lists only its tensors."""
    url = hub.hf_hub_url(name, FILE, revision=PINS[name])

    def read(start: int, stop: int) -> bytes:
        headers = hub.utils.build_hf_headers(headers={"Range": f"bytes={start}-{stop - 1}"})
        response = hub.utils.http_backoff("GET", url, headers=headers, follow_redirects=True)
        hub.utils.hf_raise_for_status(response)
        if len(response.content) != stop - start:
            raise ValueError("the server does not send parts of files")
        return response.content

    body = 8 + struct.unpack("<Q", read(0, 8))[0]
    tensors = {key: t for key, t in json.loads(read(8, body)).items() if key.startswith(PREFIX)}
    offsets = [offset for tensor in tensors.values() for offset in tensor["data_offsets"]]
    first, last = min(offsets), max(offsets)
    for tensor in tensors.values():
        tensor["data_offsets"] = [offset - first for offset in tensor["data_offsets"]]
    size = tqdm.format_sizeof(last - first, "B")
    note(f"Downloading the image tower of {name} ({size}) to {constants.HF_HUB_CACHE}")
    header = json.dumps(tensors).encode()
    header += b" " * (-len(header) % 8)  # The tensors must be aligned to be mapped.
    with atomic_write(out) as draft, draft.open("wb") as file:
        file.write(struct.pack("<Q", len(header)) + header)
        for start in progress(range(first, last, CHUNK), "Downloading"):
            file.write(read(body + start, body + min(start + CHUNK, last)))
