import platform

import numpy as np
import pytest
import torch

from orderlearn.data.datasets.drawing import draw_scene
from orderlearn.data.images.crops import encode_crop
from orderlearn.encoders import frozen, onednn
from orderlearn.encoders.int8 import Int8Linear, quantize, round_layer, rounded_layers
from orderlearn.encoders.pixels import centre_pixels
from orderlearn.encoders.registry import create_encoder
from orderlearn.encoders.settings import EncoderSettings

CROPS = [encode_crop(draw_scene(score, 0).resize((32, 32))) for score in (0.1, 0.5, 0.9)]


class PlainMatrix:
    """What oneDNN computes, in operations that every CPU has."""

    def __init__(self, weight, scales):
        self.weight = weight.double() * scales[:, None]

    def times(self, q):
        return (q.double() @ self.weight.T).float()


@pytest.fixture
def wants_int8(monkeypatch):
    monkeypatch.setattr(frozen, "gains_from_int8", lambda: True)
    monkeypatch.setattr(frozen, "device", lambda: torch.device("cpu"))
    onednn.is_usable.cache_clear()
    yield
    onednn.is_usable.cache_clear()


@pytest.fixture(params=["plain", "onednn"])
def kernel(request, monkeypatch, wants_int8):
    if request.param == "plain":
        monkeypatch.setattr(onednn, "Int8Matrix", PlainMatrix)
    elif not torch.cpu.get_capabilities().get("avx2"):
        pytest.skip("oneDNN's int8 operators are for x86")


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="int8 is for x86")
def test_torch_still_has_the_private_operators():
    try:
        onednn.check()
    except Exception as error:
        pytest.fail(
            f"torch {torch.__version__} has changed torch.ops.onednn, so encoders now fall back "
            f"to floats. Update orderlearn/encoders/onednn.py. The cause: {error!r}"
        )


def test_int8_is_close_to_fp32_and_does_not_depend_on_the_batch(kernel):
    torch.manual_seed(0)
    linear, x = torch.nn.Linear(256, 64), torch.randn(4, 9, 256)
    x[1] *= 100
    quantized = Int8Linear(*round_layer(linear))
    with torch.no_grad():
        assert (quantized(x) - linear(x))[0].std() < 0.02 * linear(x)[0].std()
        assert torch.equal(quantized(x)[:1], quantized(x[:1]))


def test_inputs_that_are_nearly_all_zero_add_no_error(kernel):
    torch.manual_seed(0)
    linear, x = torch.nn.Linear(2048, 64), torch.zeros(9, 2048)
    x[:, 0], x[:, 1], x[:, 2:12] = -0.17, 30, torch.rand(9, 10) * 30
    with torch.no_grad():
        assert (Int8Linear(*round_layer(linear))(x) - linear(x)).std() < 0.015 * linear(x).std()


def test_a_prepared_encoder_gives_the_same_bytes_without_rounding_again(kernel, vit, monkeypatch):
    first = frozen.FrozenEncoder(EncoderSettings(encoder=vit, size=32, int8=True))
    monkeypatch.setattr(frozen, "rounded_layers", None)
    second = frozen.FrozenEncoder(first.settings, first.prepared)
    assert (second(CROPS).tobytes(), second.checksum) == (first(CROPS).tobytes(), first.checksum)


def test_a_layer_that_a_huge_neuron_would_drown_stays_in_floats(kernel):
    class Blocks(torch.nn.ModuleList):
        def forward(self, x):
            return self[1](self[0](x))

    torch.manual_seed(0)
    first, second = network = Blocks(torch.nn.Linear(64, 64) for _ in range(2))
    with torch.no_grad():
        first.bias[0], second.weight[:, 0] = 1000, 0
        x = torch.randn(2, 9, 64)
        exact = network(x)
        quantize(network, rounded_layers(network, torch.randn(1, 9, 64)))
        assert [isinstance(layer, Int8Linear) for layer in network] == [True, False]
        assert (network(x) - exact).std() < 0.03 * exact.std()


def test_a_quantized_encoder_stays_close_to_fp32(kernel, vit):
    settings = EncoderSettings(encoder=vit, size=32, int8=True)
    exact = create_encoder(settings)(centre_pixels(CROPS, settings)).detach().numpy()
    fast = frozen.FrozenEncoder(settings)
    assert any(isinstance(module, Int8Linear) for module in fast.members[0].encoder.modules())
    assert (fast(CROPS) - exact).std() < 0.02 * exact.std()


@pytest.mark.parametrize("fault", ["missing", "wrong"])
def test_without_working_operators_an_encoder_uses_floats(
    wants_int8, vit, monkeypatch, capsys, fault
):
    if fault == "missing":
        monkeypatch.setattr(torch.ops, "onednn", object())
    else:
        monkeypatch.setattr(onednn.Int8Matrix, "times", lambda *_: torch.zeros(2, 5, 32))
    asked, floats = (
        frozen.FrozenEncoder(EncoderSettings(encoder=vit, size=32, int8=int8))(CROPS)
        for int8 in (True, False)
    )
    np.testing.assert_array_equal(asked, floats)
    assert "using floats" in capsys.readouterr().err
