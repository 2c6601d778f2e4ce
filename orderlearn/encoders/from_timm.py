"""Encoders from timm."""

import logging
from pathlib import Path

import timm
from timm.layers import get_channel_dim
from timm.models import PretrainedCfg
from torch import Tensor

from orderlearn.encoders.base import Encoder, loading, pool
from orderlearn.encoders.hub import fetch
from orderlearn.encoders.settings import EncoderSettings

WEIGHTS = ("model.safetensors", "pytorch_model.bin")


class TimmEncoder(Encoder):
    """Concatenates the globally averaged feature maps of the last `depths` stages."""

    def __init__(self, settings: EncoderSettings) -> None:
        config = _config(settings.encoder)
        super().__init__(config.mean, config.std)
        self.settings, weights = settings, fetch_weights(settings.encoder, settings.revision)
        logging.getLogger("timm").setLevel(logging.ERROR)  # It would list the unused classifier.
        # `custom_load` is for the authors' original files, and the Hub has converted ones.
        source = {"file": str(weights), "custom_load": False} if weights else None
        self.network = timm.create_model(
            settings.encoder.removeprefix("timm/"),
            pretrained=True,
            pretrained_cfg_overlay=source,
            features_only=True,
            out_indices=tuple(range(-settings.depths, 0)),
            img_size=settings.size if config.fixed_input_size else None,
        )

    def pooled(self, x: Tensor) -> list[Tensor]:
        channels = get_channel_dim(getattr(self.network, "output_fmt", "NCHW"))
        return pool([map_.movedim(channels, 1) for map_ in self.network(x)], self.settings)


def fetch_weights(name: str, revision: str | None) -> Path | None:
    """Return the cached file of weights, or None for the few models that are not on the Hub."""
    repository = _config(name).hf_hub_id
    if not repository:
        return None
    folder = fetch(repository, revision, [WEIGHTS])
    return next(folder / file for file in WEIGHTS if (folder / file).exists())


def _config(name: str) -> PretrainedCfg:
    with loading(f"the encoder {name!r}"):
        config = timm.get_pretrained_cfg(name.removeprefix("timm/"), allow_unregistered=False)
    assert config is not None
    return config
