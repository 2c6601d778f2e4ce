"""The encoder that a distilled model holds. As an ONNX graph, it needs no timm and no hub."""

import zlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np
import torch

from orderlearn.core.errors import UserError
from orderlearn.core.progress import batched
from orderlearn.encoders.pixels import to_pixels
from orderlearn.encoders.settings import EncoderSettings

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

BATCH = 16


def onnx_session(graph: bytes) -> "InferenceSession":
    import onnxruntime  # Other models do not wait for this import.

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    # Its idle threads would spin on the cores that torch needs next.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class OwnEncoder:
    """It is used as a `FrozenEncoder` is."""

    def __init__(self, graph: bytes, settings: EncoderSettings) -> None:
        if not graph:
            raise UserError(f"The encoder {settings.encoder} exists only inside a distilled model")
        self.session, self.size = onnx_session(graph), settings.size
        self.checksum, self.parts = (
            float(zlib.crc32(graph)),
            (self.session.get_outputs()[0].shape[1],),
        )

    def __call__(self, crops: Iterable[bytes]) -> np.ndarray:
        return np.concatenate([np.zeros((0, *self.parts), np.float16), *self.batches(crops)])

    def batches(self, crops: Iterable[bytes]) -> Iterator[np.ndarray]:
        for batch in batched(crops, BATCH):
            pixels = to_pixels(batch, self.size).permute(0, 2, 3, 1).numpy()
            yield self.session.run(None, {"pixels": pixels})[0].astype(np.float16)
