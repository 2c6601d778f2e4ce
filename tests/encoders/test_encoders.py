import pytest
import timm
import torch
import transformers

from orderlearn import UserError
from orderlearn.datasets.drawing import draw_scene
from orderlearn.encoders.frozen import FrozenEncoder
from orderlearn.encoders.hardware import gains_from_int8
from orderlearn.encoders.int8 import Int8Linear, quantize
from orderlearn.encoders.pixels import centre_pixels
from orderlearn.encoders.registry import create_encoder
from orderlearn.encoders.settings import EncoderSettings
from orderlearn.images.crops import encode_crop

CROPS = [encode_crop(draw_scene(score, 0).resize((32, 32))) for score in (0.1, 0.5, 0.9)]
TINY = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}


@pytest.fixture(scope="module")
def vit(tmp_path_factory):
    """A classifier's checkpoint, which lacks the pooler of the bare model."""
    folder = tmp_path_factory.mktemp("vit")
    config = transformers.ViTConfig(**TINY, num_hidden_layers=12, image_size=32, patch_size=8)
    transformers.ViTForImageClassification(config).save_pretrained(folder)
    processor = transformers.ViTImageProcessor(image_mean=[0.4] * 3, image_std=[0.2] * 3)
    processor.save_pretrained(folder)
    return str(folder)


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


def test_timm_gives_the_last_map_s_average(monkeypatch):
    create = timm.create_model

    def untrained(name, **options):
        torch.manual_seed(0)
        return create(name, **options | {"pretrained": False})

    monkeypatch.setattr(timm, "create_model", untrained)
    settings = EncoderSettings(encoder="timm/resnet18.a1_in1k", size=64, depths=1)
    pixels = centre_pixels(CROPS, settings)
    mean, std = (
        torch.tensor(values)[:, None, None]
        for values in ([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
    )
    expected = (
        untrained("resnet18").eval().forward_features((pixels / 255 - mean) / std).mean((2, 3))
    )
    torch.testing.assert_close(create_encoder(settings).eval()(pixels), expected, atol=1e-4, rtol=0)


@pytest.mark.skipif(not gains_from_int8(), reason="this machine does not use int8")
def test_int8_is_close_to_fp32_and_ignores_batch_mates():
    torch.manual_seed(0)
    linear, x = torch.nn.Linear(256, 64), torch.randn(4, 9, 256)
    x[1] *= 100
    quantized = Int8Linear(linear)
    with torch.no_grad():
        assert (quantized(x) - linear(x))[0].std() < 0.02 * linear(x)[0].std()
        assert torch.equal(quantized(x)[:1], quantized(x[:1]))


@pytest.mark.skipif(not gains_from_int8(), reason="this machine does not use int8")
def test_a_layer_that_a_huge_neuron_would_drown_stays_in_floats():
    torch.manual_seed(0)
    first, second = network = torch.nn.ModuleList(torch.nn.Linear(64, 64) for _ in range(2))
    network.forward = lambda x: network[1](network[0](x))
    with torch.no_grad():
        first.bias[0], second.weight[:, 0] = 1000, 0
        x = torch.randn(2, 9, 64)
        exact = network(x)
        quantize(network, torch.randn(1, 9, 64))
        assert [isinstance(layer, Int8Linear) for layer in network] == [True, False]
        assert (network(x) - exact).std() < 0.03 * exact.std()


@pytest.mark.parametrize("int8", [False, True])
def test_this_machine_s_number_format_stays_close_to_fp32(vit, int8):
    settings = EncoderSettings(encoder=vit, size=32)
    exact = create_encoder(settings)(centre_pixels(CROPS, settings)).detach().numpy()
    assert (features(encoder=vit, size=32, int8=int8) - exact).std() < 0.02 * exact.std()


def test_a_margin_takes_the_centre():
    whole = centre_pixels(CROPS, EncoderSettings(encoder="small", size=32))
    inner = centre_pixels(CROPS, EncoderSettings(encoder="small", size=24, margin=8))
    assert torch.equal(inner, whole[:, :, 4:28, 4:28])


def test_an_unknown_encoder_is_named(tmp_path):
    for name in ("timm/no_such_net", str(tmp_path)):
        with pytest.raises(UserError, match="Cannot load the encoder"):
            create_encoder(EncoderSettings(encoder=name))
