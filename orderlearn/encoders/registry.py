"""Creating an encoder from its name."""

from collections.abc import Callable

import torch

from orderlearn.encoders.base import Encoder, loading
from orderlearn.encoders.image_tower import is_frozen_siglip
from orderlearn.encoders.settings import EncoderSettings
from orderlearn.encoders.siglip import SiglipEncoder
from orderlearn.encoders.small import SmallEncoder


def create_encoder(settings: EncoderSettings, parts: tuple[int, ...] = ()) -> Encoder:
    """Load `small`, `timm/<model>`, or a Hugging Face name or folder.

    Unless the widths of its `parts` are known from an earlier run, it is tried on an image.
    """
    with loading(f"the encoder {settings.encoder!r} at {settings.size} px"), torch.no_grad():
        encoder = _encoder_class(settings)(settings).eval()
        blank = torch.zeros(1, 3, settings.size, settings.size)
        encoder.parts = parts or tuple(part.shape[1] for part in encoder.pooled(blank))
    return encoder


def _encoder_class(settings: EncoderSettings) -> Callable[[EncoderSettings], Encoder]:
    name = settings.encoder
    if name == "small":
        return SmallEncoder
    if is_frozen_siglip(settings):
        return SiglipEncoder
    # Each library takes seconds to import.
    if name.startswith("timm/"):
        from orderlearn.encoders.from_timm import TimmEncoder

        return TimmEncoder
    from orderlearn.encoders.from_transformers import TransformersEncoder

    return TransformersEncoder
