import math

import pytest
import torch

from orderlearn.methods.baselines import dex, mean_variance, or_cnn
from tests.support.features import QUICK, error, made_up, predictions, trained

# Its mean is 1.25, and its variance 0.6875.
LOGITS = torch.tensor([[0.25, 0.25, 0.5]]).log()


def test_dex_by_hand():
    assert dex.expectation(LOGITS).item() == pytest.approx(1.25)
    assert dex.Dex.criterion(LOGITS, torch.tensor([2])).item() == pytest.approx(math.log(2))


def test_mean_variance_by_hand():
    expected = math.log(2) + 0.2 * 0.75**2 / 2 + 0.05 * 0.6875
    assert mean_variance.mean_variance_loss(LOGITS, torch.tensor([2])).item() == pytest.approx(
        expected
    )


def test_or_cnn_by_hand():
    logits = torch.tensor([[0.9, 0.6, 0.2]]).logit()
    assert or_cnn.ranks_passed(logits).item() == 2
    expected = -(math.log(0.9) + math.log(0.4) + math.log(0.8)) / 3
    assert or_cnn.ordinal_loss(logits, torch.tensor([1])).item() == pytest.approx(expected)


@pytest.mark.parametrize("method", ["mv", "dex", "or_cnn", "mwr", "gol"])
def test_each_learns(method):
    inputs, fold = made_up()
    assert error(predictions(trained(method, inputs, fold, **QUICK), inputs, fold)) < 1


def test_with_chains_each_test_image_goes_to_its_true_group_s_model():
    inputs, fold = made_up(shift=4)
    inputs.data[:, 1] = 0  # the features no longer tell the group
    network = trained("mv", inputs, fold, **QUICK, min_steps=300, chains="group")
    assert error(predictions(network, inputs, fold)) < 1
    assert error(predictions(network, inputs, fold.assign(group="old"))) > 2
