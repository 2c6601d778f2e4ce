from pathlib import Path

import numpy as np
import pytest
import torch
from huggingface_hub import constants
from safetensors import safe_open

from orderlearn.core.errors import UserError
from orderlearn.data.datasets.drawing import draw_scene
from orderlearn.data.images.crops import encode_crop
from orderlearn.encoders import frozen
from orderlearn.encoders.hub import PINS
from orderlearn.encoders.registry import create_encoder
from orderlearn.encoders.settings import EncoderSettings
from orderlearn.encoders.siglip import SiglipEncoder
from tests.support.hub import files_of
from tests.support.language import random_model


@pytest.fixture(scope="module")
def siglip(tmp_path_factory):
    return random_model("siglip", tmp_path_factory.mktemp("siglip"))


@pytest.mark.parametrize("size", [32, 48])
def test_it_gives_the_features_and_checksum_that_transformers_gives(siglip, size):
    settings = EncoderSettings(encoder=siglip, size=size, spreads=True)
    ours, stock = create_encoder(settings), create_encoder(settings.with_changes(trained=True))
    assert isinstance(ours, SiglipEncoder) and not isinstance(stock, SiglipEncoder)
    pixels = 255 * torch.rand(3, 3, size, size)
    torch.testing.assert_close(ours(pixels), stock(pixels), atol=1e-4, rtol=1e-4)
    assert ours.checksum() == pytest.approx(stock.checksum())


def test_only_the_image_tower_is_downloaded_and_only_once(siglip, hub, monkeypatch):
    monkeypatch.setitem(PINS, "acme/siglip", hub.publish("acme/siglip", files_of(siglip)))
    settings = EncoderSettings(encoder="acme/siglip", size=32, revision=PINS["acme/siglip"])
    local = create_encoder(EncoderSettings(encoder=siglip, size=32))
    assert create_encoder(settings).checksum() == local.checksum()
    (file,) = Path(constants.HF_HUB_CACHE).rglob("*.safetensors")
    with safe_open(file, "pt") as kept:
        assert {key.partition(".")[0] for key in kept.keys()} == {"vision_model"}  # noqa: SIM118
    hub.requests.clear()
    create_encoder(settings)
    assert hub.requests == []
    file.unlink()
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(UserError, match="offline mode is on"):
        create_encoder(settings)


def test_several_encoders_give_each_one_s_features_with_the_main_one_last(siglip):
    crops = [encode_crop(draw_scene(0.5, seed)) for seed in range(3)]
    main, other = (
        EncoderSettings(encoder=siglip, size=32),
        EncoderSettings(encoder="small", size=48),
    )
    both = frozen.FrozenEncoder(main.with_changes(beside=[other]))
    apart = [frozen.FrozenEncoder(settings) for settings in (other, main)]
    np.testing.assert_allclose(both(crops), np.hstack([one(crops) for one in apart]), atol=0.02)
    assert both.parts == apart[0].parts + apart[1].parts


def test_a_gpu_s_batches_shrink_with_its_memory_and_with_larger_images(monkeypatch):
    monkeypatch.setattr(frozen, "device", lambda: torch.device("cuda"))
    monkeypatch.setattr(frozen, "free_memory", lambda: 80e9)
    assert (frozen.batch_size(224), frozen.batch_size(448)) == (256, 64)
    monkeypatch.setattr(frozen, "free_memory", lambda: 2e9)
    assert (frozen.batch_size(224), frozen.batch_size(1024)) == (16, 1)
