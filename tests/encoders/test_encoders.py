import pytest
import timm
import torch
import transformers
from safetensors.torch import save

from orderlearn import UserError
from orderlearn.data.datasets.drawing import draw_scene
from orderlearn.data.images.crops import encode_crop
from orderlearn.encoders import from_transformers
from orderlearn.encoders.frozen import FrozenEncoder
from orderlearn.encoders.pixels import centre_pixels
from orderlearn.encoders.registry import create_encoder
from orderlearn.encoders.settings import EncoderSettings
from tests.support.language import random_model

CROPS = [encode_crop(draw_scene(score, 0).resize((32, 32))) for score in (0.1, 0.5, 0.9)]


def features(crops=CROPS, **settings):
    return FrozenEncoder(EncoderSettings(**settings))(crops).astype(float)


def test_a_transformer_gives_its_token_means_after_blocks_6_8_10_and_12(vit):
    settings = EncoderSettings(encoder=vit, size=32)
    pixels = centre_pixels(CROPS, settings)
    stock = transformers.AutoModel.from_pretrained(vit)
    states = stock((pixels / 255 - 0.4) / 0.2, output_hidden_states=True).hidden_states
    expected = torch.cat([states[block].mean(1) for block in (6, 8, 10, 12)], 1)
    torch.testing.assert_close(create_encoder(settings).eval()(pixels), expected)


def test_a_transformer_takes_another_size(vit):
    assert features(encoder=vit, size=48, depths=1).shape == (3, 32)


def test_timm_gives_the_last_map_s_average(hub):
    network = timm.create_model("resnet18").eval()
    hub.publish("timm/resnet18.a1_in1k", {"model.safetensors": save(network.state_dict())})
    settings = EncoderSettings(encoder="timm/resnet18.a1_in1k", revision="main", size=64, depths=1)
    pixels = centre_pixels(CROPS, settings)
    mean, std = (
        torch.tensor(values)[:, None, None]
        for values in ([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
    )
    expected = network.forward_features((pixels / 255 - mean) / std).mean((2, 3))
    torch.testing.assert_close(create_encoder(settings).eval()(pixels), expected, atol=1e-4, rtol=0)


def test_this_machine_s_number_format_stays_close_to_fp32(vit):
    settings = EncoderSettings(encoder=vit, size=32)
    exact = create_encoder(settings)(centre_pixels(CROPS, settings)).detach().numpy()
    assert (features(encoder=vit, size=32) - exact).std() < 0.02 * exact.std()


def test_siglip_s_pooling_attention_alone_is_exempt_from_autocast(tmp_path, monkeypatch):
    monkeypatch.setattr(from_transformers, "autocast", lambda on: torch.autocast("cpu", enabled=on))
    settings = EncoderSettings(encoder=random_model("siglip", tmp_path), size=32, trained=True)
    encoder, types = create_encoder(settings), []
    for layer in (encoder.network.head.attention, encoder.network.head.mlp):
        layer.register_forward_hook(lambda _, __, output: types.append(output[0].dtype))
    with torch.autocast("cpu", torch.bfloat16):
        encoder(centre_pixels(CROPS, settings))
    assert types == [torch.float32, torch.bfloat16]
    assert (
        "network.head.attention.in_proj_weight" in encoder.state_dict()
    )  # as saved models have it


def test_a_margin_takes_the_centre():
    whole = centre_pixels(CROPS, EncoderSettings(encoder="small", size=32))
    inner = centre_pixels(CROPS, EncoderSettings(encoder="small", size=24, margin=8))
    assert torch.equal(inner, whole[:, :, 4:28, 4:28])


def test_an_unknown_encoder_is_named(tmp_path):
    for name in ("timm/no_such_net", str(tmp_path)):
        with pytest.raises(UserError, match="Cannot load the encoder"):
            create_encoder(EncoderSettings(encoder=name))
