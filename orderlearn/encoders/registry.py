"""Encoders by name."""

from orderlearn.core.errors import UserError
from orderlearn.encoders.base import Encoder
from orderlearn.encoders.settings import EncoderSettings
from orderlearn.encoders.small import SmallEncoder


def create_encoder(settings: EncoderSettings) -> Encoder:
    """`small`, `timm/<model>`, or a Hugging Face name or folder."""
    if settings.encoder == "small":
        return SmallEncoder(settings)
    try:
        # Each library takes seconds to import.
        if settings.encoder.startswith("timm/"):
            from orderlearn.encoders.from_timm import TimmEncoder

            return TimmEncoder(settings)
        from orderlearn.encoders.from_transformers import TransformersEncoder

        return TransformersEncoder(settings)
    except (OSError, RuntimeError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise UserError(f"Cannot load the encoder {settings.encoder!r}: {cause}") from None
