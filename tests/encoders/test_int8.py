import platform

import numpy as np
import pytest
import torch

from orderlearn.data.datasets.drawing import draw_scene
from orderlearn.data.images.crops import encode_crop
from orderlearn.encoders import frozen, onednn
from orderlearn.encoders.int8 import Int8Linear, quantize
from orderlearn.encoders.pixels import centre_pixels
from orderlearn.encoders.registry import create_encoder
from orderlearn.encoders.settings import EncoderSettings

CROPS = [encode_crop(draw_scene(score, 0).resize((32, 32))) for score in (0.1, 0.5, 0.9)]


class PlainMatrix:
    """What oneDNN computes, in operations that every CPU has."""

    def __init__(self, weight, scales):
        self.weight = weight.double() * scales[:, None]

    def times(self, q, dtype):
        return (q.double() @ self.weight.T).to(dtype)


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
    elif not any(torch.cpu.get_capabilities().get(name) for name in ("avx512_vnni", "avx_vnni")):
        pytest.skip("oneDNN's int8 sums saturate on a CPU without VNNI")


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="int8 is for x86")
def test_torch_still_has_the_private_operators():
    try:
        onednn.check(largest=127)  # which is exact without VNNI too
    except Exception as error:
        pytest.fail(
            f"torch {torch.__version__} has changed torch.ops.onednn, so encoders now fall back "
            f"to floats. Update orderlearn/encoders/onednn.py. The cause: {error!r}"
        )


def test_int8_is_close_to_fp32_and_does_not_depend_on_the_batch(kernel):
    torch.manual_seed(0)
    linear, x = torch.nn.Linear(256, 64), torch.randn(4, 9, 256)
    x[1] *= 100
    quantized = Int8Linear(linear)
    with torch.no_grad():
        assert (quantized(x) - linear(x))[0].std() < 0.02 * linear(x)[0].std()
        assert torch.equal(quantized(x)[:1], quantized(x[:1]))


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
        quantize(network, torch.randn(1, 9, 64))
        assert [isinstance(layer, Int8Linear) for layer in network] == [True, False]
        assert (network(x) - exact).std() < 0.03 * exact.std()


def test_a_quantized_encoder_stays_close_to_fp32(kernel, vit):
    settings = EncoderSettings(encoder=vit, size=32, int8=True)
    exact = create_encoder(settings)(centre_pixels(CROPS, settings)).detach().numpy()
    fast = frozen.FrozenEncoder(settings)
    assert any(isinstance(module, Int8Linear) for module in fast.encoder.modules())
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
