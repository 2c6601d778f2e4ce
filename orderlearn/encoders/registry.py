"""Creating an encoder from its name."""

from collections.abc import Callable

import torch

from orderlearn.encoders.base import Encoder, loading
from orderlearn.encoders.settings import EncoderSettings
from orderlearn.encoders.small import SmallEncoder


def create_encoder(settings: EncoderSettings) -> Encoder:
    """Load `small`, `timm/<model>`, or a Hugging Face name or folder, and try it on an image."""
    with loading(f"the encoder {settings.encoder!r} at {settings.size} px"):
        encoder = _encoder_class(settings.encoder)(settings).eval()
        with torch.no_grad():
            encoder.width = encoder(torch.zeros(1, 3, settings.size, settings.size)).shape[1]
    return encoder


def _encoder_class(name: str) -> Callable[[EncoderSettings], Encoder]:
    if name == "small":
        return SmallEncoder
    # Each library takes seconds to import.
    if name.startswith("timm/"):
        from orderlearn.encoders.from_timm import TimmEncoder

        return TimmEncoder
    from orderlearn.encoders.from_transformers import TransformersEncoder

    return TransformersEncoder
