import socket

import pytest
import transformers
from huggingface_hub import constants

from tests.support.hub import Hub, use_endpoint
from tests.support.language import TINY


@pytest.fixture(scope="session")
def vit(tmp_path_factory):
    """A classifier's checkpoint, which lacks the pooler of the bare model."""
    folder = tmp_path_factory.mktemp("vit")
    config = transformers.ViTConfig(**TINY, num_hidden_layers=12, image_size=32, patch_size=8)
    transformers.ViTForImageClassification(config).save_pretrained(folder)
    processor = transformers.ViTImageProcessor(image_mean=[0.4] * 3, image_std=[0.2] * 3)
    processor.save_pretrained(folder)
    return str(folder)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """An empty cache, and a Hub on loopback. No other host can be looked up."""
    look_up = socket.getaddrinfo

    def loopback_only(host, *arguments, **options):
        if host != "127.0.0.1":
            pytest.fail(f"{host} was looked up")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_PROGRESS_BARS", None)
    with Hub() as server:
        use_endpoint(monkeypatch, server.address)
        yield server
