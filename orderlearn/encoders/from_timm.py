"""Encoders from timm."""

import timm
from timm.layers import get_spatial_dim
from torch import Tensor

from orderlearn.encoders.base import Encoder
from orderlearn.encoders.settings import EncoderSettings


class TimmEncoder(Encoder):
    """The globally averaged feature maps of the last `depths` stages."""

    def __init__(self, settings: EncoderSettings) -> None:
        name = settings.encoder.removeprefix("timm/")
        config = timm.get_pretrained_cfg(name, allow_unregistered=False)
        assert config is not None
        super().__init__(config.mean, config.std)
        self.network = timm.create_model(
            name,
            pretrained=True,
            features_only=True,
            out_indices=tuple(range(-settings.depths, 0)),
            img_size=settings.size if config.fixed_input_size else None,
        )

    def pooled(self, x: Tensor) -> list[Tensor]:
        space = get_spatial_dim(getattr(self.network, "output_fmt", "NCHW"))
        return [map_.mean(space) for map_ in self.network(x)]
