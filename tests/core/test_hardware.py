import sys

import pytest

import orderlearn
from orderlearn.core import hardware
from tests.support.projects import ROOT, command


@pytest.mark.parametrize(("name", "message"), [("gpu", "auto, cpu"), ("cuda:99", "no device")])
def test_a_wrong_device_is_refused_and_changes_nothing(name, message, monkeypatch):
    monkeypatch.setenv("ORDERLEARN_DEVICE", "cpu")
    with pytest.raises(orderlearn.UserError, match=message):
        orderlearn.use_device(name)
    assert hardware.device().type == "cpu"


def test_kernels_that_are_held_to_avx2_get_inputs_that_cannot_saturate(monkeypatch):
    monkeypatch.setenv("ORDERLEARN_DEVICE", "cpu")
    monkeypatch.setattr("torch.cpu.get_capabilities", lambda: {"avx2": True, "avx_vnni": True})
    assert hardware.largest_int8_input() == 255
    monkeypatch.setenv("ONEDNN_MAX_CPU_ISA", "AVX2")
    assert (hardware.gains_from_int8(), hardware.largest_int8_input()) == (True, 127)


def test_threads_stay_within_the_cores_that_the_process_may_use(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    code = "from orderlearn.core.hardware import torch; print(torch.get_num_threads())"
    # joblib takes the least of this limit, the affinity and a container's quota.
    assert command(ROOT, sys.executable, "-c", code, LOKY_MAX_CPU_COUNT="1").stdout == "1\n"
