"""Encoders by name."""

from collections.abc import Callable

import torch

from orderlearn.core.errors import UserError
from orderlearn.encoders.base import Encoder
from orderlearn.encoders.settings import EncoderSettings
from orderlearn.encoders.small import SmallEncoder


def create_encoder(settings: EncoderSettings) -> Encoder:
    """`small`, `timm/<model>`, or a Hugging Face name or folder. It is tried on a blank image."""
    try:
        encoder = _kind(settings.encoder)(settings).eval()
        with torch.no_grad():
            encoder.width = encoder(torch.zeros(1, 3, settings.size, settings.size)).shape[1]
    except Exception as error:  # a name can mean any model, and each fails in its own way
        cause = str(error).partition("\n")[0]
        raise UserError(
            f"Cannot load the encoder {settings.encoder!r} at {settings.size} px: {cause}"
        ) from None
    return encoder


def _kind(name: str) -> Callable[[EncoderSettings], Encoder]:
    if name == "small":
        return SmallEncoder
    # Each library takes seconds to import.
    if name.startswith("timm/"):
        from orderlearn.encoders.from_timm import TimmEncoder

        return TimmEncoder
    from orderlearn.encoders.from_transformers import TransformersEncoder

    return TransformersEncoder
